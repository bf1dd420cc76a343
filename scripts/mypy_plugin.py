"""Have mypy check `Frozen.but(field=...)` against the model's own fields, as it checks `NamedTuple._replace`."""

from collections.abc import Callable

from mypy.nodes import ARG_NAMED_OPT, Var
from mypy.plugin import MethodSigContext, Plugin
from mypy.types import CallableType, Instance, Type, TypeVarType, get_proper_type

FROZEN = "rules.frozen.Frozen"


class FrozenPlugin(Plugin):
    def get_method_signature_hook(self, fullname: str) -> Callable[[MethodSigContext], CallableType] | None:
        return _with_the_models_fields if fullname.endswith(".but") else None


def _with_the_models_fields(context: MethodSigContext) -> CallableType:
    model = get_proper_type(context.type)
    if isinstance(model, TypeVarType):
        model = get_proper_type(model.upper_bound)
    if not isinstance(model, Instance) or not model.type.has_base(FROZEN):
        return context.default_signature

    fields: dict[str, Type] = {}
    for base in reversed(model.type.mro):
        if not base.has_base(FROZEN):
            continue
        for name, symbol in base.names.items():
            node = symbol.node
            if isinstance(node, Var) and node.type and not node.is_classvar:
                fields[name] = node.type
    return context.default_signature.copy_modified(
        arg_names=list(fields), arg_types=list(fields.values()), arg_kinds=[ARG_NAMED_OPT] * len(fields)
    )


def plugin(_version: str) -> type[Plugin]:
    return FrozenPlugin
