"""A Vega-Lite chart as a PNG, SVG or HTML file."""

import json
from pathlib import Path
from typing import Any

from oddsmith.errors import OddsmithError, excerpt, missing_extra
from oddsmith.report.files import write_whole

_FORMATS = (".png", ".svg", ".html")

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>Oddsmith</title>
<script>{script}</script></head>
<body><div id="chart"></div>
<script>
vegaEmbed("#chart", {spec}, {{renderer: "svg", actions: {{editor: false, source: false, compiled: false}}}});
</script>
</body></html>
"""


def check_can_plot(file: str) -> None:
    """Fail before the work, if the chart could not be made."""
    path = Path(file)
    if path.suffix.lower() not in _FORMATS:
        raise OddsmithError(
            f"Cannot tell what kind of chart `{excerpt(path.name)}` is.", hint="End it in .png, .svg or .html."
        )
    _converter()


def save_chart(spec: dict[str, Any], file: str) -> None:
    """In the format that the name ends in. The HTML carries its own script and works offline."""
    path = Path(file)
    write_whole(path, _rendered(spec, path.suffix.lower()))


def chart_script() -> str:
    """Vega, Vega-Lite and `vegaEmbed`, as one script."""
    return str(_converter().javascript_bundle())


def _rendered(spec: dict[str, Any], suffix: str) -> bytes:
    converter = _converter()
    match suffix:
        case ".png":
            return bytes(converter.vegalite_to_png(spec, scale=2, allowed_base_urls=[]))
        case ".svg":
            return str(converter.vegalite_to_svg(spec, allowed_base_urls=[])).encode()
    # With no `<` left in it, a label cannot end the script that holds it.
    return _PAGE.format(script=chart_script(), spec=json.dumps(spec).replace("<", "\\u003c")).encode()


def _converter() -> Any:
    try:
        import vl_convert
    except ImportError:
        raise missing_extra("Charts need", "plot") from None
    return vl_convert
