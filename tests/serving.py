"""A real `oddsmith serve` on a free loopback port."""

import contextlib
import http.client
import json
import signal
import subprocess
import sys
from typing import NamedTuple
from urllib.parse import urlsplit


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def error(self):
        return self.json["error"]


class Server(NamedTuple):
    address: str
    process: subprocess.Popen

    def send(self, method, path, body=None, **headers):
        """The connection, with the request on its way."""
        connection = http.client.HTTPConnection(urlsplit(self.address).netloc, timeout=300)
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers)
        return connection

    def ask(self, method, path, body=None, **headers):
        return reply_on(self.send(method, path, body, **headers))

    def post(self, route, **body):
        return self.ask("POST", f"/api/{route}", body)


def reply_on(connection):
    with contextlib.closing(connection):
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read().decode())


@contextlib.contextmanager
def serving(*flags):
    command = [sys.executable, "-m", "oddsmith", "serve", "--port", "0", "--no-browser", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process.stdout.readline().split()[-1], process)
        finally:
            process.send_signal(signal.SIGTERM)
