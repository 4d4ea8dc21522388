import motvec
from motvec.cli import flags
from motvec.cli.output import show_json
from motvec.cli.views import show_info


def info(model: flags.Model, json: flags.Json = False) -> None:
    """Describe a model, and how it was trained."""
    (show_json if json else show_info)(motvec.load(model).info())
