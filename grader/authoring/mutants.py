"""Small mechanical changes to a solution: operators, constants, comparisons, names, statements."""

import ast
import copy
from collections.abc import Iterator, Sequence
from typing import Any

SWAPS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Div, ast.Mod),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.LShift: (ast.RShift,),
    ast.RShift: (ast.LShift,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.BitXor: (ast.BitOr,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
}
OPPOSITES = {"min": "max", "argmin": "argmax", "any": "all", "mean": "sum", "zeros": "ones"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}
DROPPABLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.If, ast.Break, ast.Continue)


def mutants(source: str, solution_lines: Sequence[range]) -> dict[str, str]:
    """The mutated answer cells, each under the name "old line -> new line". Lines count from 0."""
    tree = ast.parse(source)
    original = ast.unparse(tree)
    found: dict[str, str] = {}
    for position, node in enumerate(ast.walk(tree)):
        if any(getattr(node, "lineno", 0) - 1 in region for region in solution_lines):
            for change in _changes(node, _neighbours(tree, node)):
                mutant = copy.deepcopy(tree)
                target = list(ast.walk(mutant))[position]
                text = ast.unparse(_Swap(target, change).visit(mutant))
                if text != original and text not in found.values():
                    name = _name(original, text)
                    while name in found:
                        name += " (again)"
                    found[name] = text
    return found


def _changes(node: ast.AST, names: list[str]) -> Iterator[ast.AST]:
    def with_(**fields: Any) -> ast.AST:
        changed = copy.deepcopy(node)
        vars(changed).update(fields)
        return changed

    match node:
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp():
            yield from (with_(op=other()) for other in SWAPS.get(type(node.op), ()))
        case ast.Compare(ops=ops):
            for index, op in enumerate(ops):
                for other in SWAPS.get(type(op), ()):
                    yield with_(ops=[*ops[:index], other(), *ops[index + 1 :]])
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool() as value):
            yield ast.Constant(not value)
        case ast.Constant(value=int() | float() as value):
            yield from (ast.Constant(value + step) for step in (1, -1))
        case ast.Name(id=name, ctx=ast.Load()) | ast.Constant(value=str() as name) if name in names:
            slip = names[(names.index(name) + 1) % len(names)]
            yield with_(id=slip) if isinstance(node, ast.Name) else ast.Constant(slip)
        case ast.Name(id=name) if name in OPPOSITES:
            yield with_(id=OPPOSITES[name])
        case ast.Attribute(attr=name) if name in OPPOSITES:
            yield with_(attr=OPPOSITES[name])
    if isinstance(node, DROPPABLE):
        yield ast.Pass()


def _neighbours(tree: ast.Module, node: ast.AST) -> list[str]:
    """What could be typed by mistake for this node: its function's other variables, or keys."""
    functions = (one for one in ast.walk(tree) if isinstance(one, ast.FunctionDef))
    inside = list(ast.walk(next((one for one in functions if node in ast.walk(one)), tree)))
    if isinstance(node, ast.Constant):
        texts = (one.value for one in inside if isinstance(one, ast.Constant))
        return sorted({text for text in texts if isinstance(text, str) and text.isidentifier()})
    names = {one.arg for one in inside if isinstance(one, ast.arg)}
    names |= {one.id for one in inside if isinstance(one, ast.Name) and type(one.ctx) is ast.Store}
    return sorted(names - {"self", "_"})


def _name(original: str, mutant: str) -> str:
    pairs = zip(original.splitlines(), mutant.splitlines(), strict=False)
    old, new = next((old, new) for old, new in pairs if old != new)
    return f"{old.strip()} -> {new.strip()}"


class _Swap(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self.old, self.new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self.new if node is self.old else self.generic_visit(node)
