"""Every one-line mutation of some source files, and a way to import one in place of the real module."""

import ast
import copy
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import NamedTuple

OTHER_OPERATOR = {
    ast.Lt: (ast.LtE, ast.GtE),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.LtE),
    ast.GtE: (ast.Gt, ast.Lt),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.FloorDiv,),
    ast.Div: (ast.Mult,),
    ast.FloorDiv: (ast.Mult,),
}
OTHER_FUNCTION = {"min": "max", "max": "min", "any": "all", "all": "any"}
REMOVABLE = (ast.Expr, ast.Assign, ast.AugAssign, ast.Delete, ast.Raise, ast.Return, ast.Continue, ast.Break)
NOT_RUN = ("annotation", "returns", "decorator_list", "bases")


class Mutation(NamedTuple):
    path: Path
    index: int  # among the mutations of its file
    line: int
    before: str
    after: str

    def __str__(self):
        return f"{self.path.parent.name}/{self.path.name}:{self.line}: {self.before}  ->  {self.after}"


def mutations_of(path):
    return [
        Mutation(path, index, node.lineno, one_line(node), one_line(other))
        for index, (node, other) in enumerate(_sites(ast.parse(path.read_text("utf-8"))))
    ]


def install(mutation):
    """From now on, this process imports the mutated module."""
    tree = ast.parse(mutation.path.read_text("utf-8"))
    node, other = list(_sites(tree))[mutation.index]

    class Swap(ast.NodeTransformer):
        def visit(self, visited):
            return ast.copy_location(other, node) if visited is node else self.generic_visit(visited)

    code = compile(ast.fix_missing_locations(Swap().visit(tree)), str(mutation.path), "exec")
    real = SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda self, name: code if Path(self.path) == mutation.path else real(self, name)


def one_line(node):
    return ast.unparse(node).partition("\n")[0][:110]


def _sites(node, in_function=False):
    """Each node that runs, paired with each thing that could stand in its place."""
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if (
        is_docstring
        or isinstance(node, ast.Assert)
        or ast.unparse(getattr(node, "test", ast.Pass())) == "TYPE_CHECKING"
    ):
        return
    yield from ((node, other) for other in _variants(node, in_function))
    for name, value in ast.iter_fields(node):
        if name not in NOT_RUN and not (name == "keywords" and isinstance(node, ast.ClassDef)):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from _sites(child, in_function or isinstance(node, ast.FunctionDef))


def _variants(node, in_function):
    match node:
        case ast.Compare(ops=[first, *rest]):
            yield from (_with(node, ops=[other(), *rest]) for other in OTHER_OPERATOR[type(first)])
        case ast.BoolOp(values=values):
            yield _with(node, op=OTHER_OPERATOR[type(node.op)][0]())
            for left_out in values:
                kept = [value for value in values if value is not left_out]
                yield _with(node, values=kept) if len(kept) > 1 else kept[0]
        case ast.BinOp() | ast.AugAssign():
            yield from (_with(node, op=other()) for other in OTHER_OPERATOR.get(type(node.op), ()))
        case ast.UnaryOp(op=ast.Not()):
            yield node.operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.If() | ast.IfExp():
            yield from (_with(node, test=ast.Constant(always)) for always in (True, False))
        case ast.Call(func=ast.Name(id=name)) if name in OTHER_FUNCTION:
            yield _with(node, func=ast.Name(OTHER_FUNCTION[name], ast.Load()))
    if in_function and isinstance(node, REMOVABLE):
        yield ast.Pass()


def _with(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
