// Calls to the JSON routes. A failure is thrown as the route's `error` object.

export async function post(route, body, signal) {
  let response;
  try {
    const headers = { "content-type": "application/json" };
    response = await fetch(`api/${route}`, { method: "POST", headers, body: JSON.stringify(body), signal });
  } catch {
    throw { message: "The server does not answer.", hint: "Is `oddsmith serve` still running?" };
  }
  if (response.ok) return response;
  const reply = await response.json().catch(() => null);
  throw reply?.error ?? { message: `The server answered with status ${response.status}.` };
}

export async function ask(route, body, signal) {
  return (await post(route, { ...body, display: true }, signal)).json();
}

/** Gives a function that starts a task and cancels the one before it. */
export function newestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

/** The fields that are filled in, so that the others take their defaults. */
export function filled(fields) {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== "" && value !== false));
}
