import motvec
from motvec.cli.flags import common
from motvec.cli.output import show_json
from motvec.cli.views import show_info


def info(model: common.Model, json: common.Json = False) -> None:
    """Describe a model, and how it was trained."""
    (show_json if json else show_info)(motvec.load(model).info())
