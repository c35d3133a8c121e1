"""The Jinja2 templates that ship with the package."""

from functools import cache
from importlib.resources import files

import jinja2

from circuitc.spec.units import exponent, pretty


def render(template: str, **values: object) -> str:
    """Fill a template. Those named *.html.j2 or *.svg.j2 escape what they are given."""
    return _environment().get_template(template).render(**values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(str(files("circuitc.templates").joinpath("."))),
        autoescape=jinja2.select_autoescape(["html.j2", "svg.j2"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(exponent=exponent, pretty=pretty)
    return environment
