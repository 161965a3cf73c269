"""The IPython in which a student's cells run. A statement that is refused does not end its cell."""

import ast
import sys
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from grader.course.names import names_in
from grader.runner.limits import ALL, NONE
from grader.runner.output import DisplayKeeper, Output, ValueKeeper
from grader.runner.refusals import ANY_NAME, Dependencies, Refusal, Refused, refusal_behind

DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Shell(InteractiveShell):
    # These describe the current cell or call.
    output = Output()
    refusal: Refusal | None = None
    is_test = False  # then every error ends it
    safe_statements = ALL  # once one has had to be stopped, only definitions follow it
    nested = False

    def begin(self, is_test: bool = False, safe_statements: int = ALL, draw: bool = False) -> None:
        self.output, self.refusal = Output(), None
        self.is_test, self.safe_statements = is_test, safe_statements
        if draw != self.display_formatter.mimebundle_formatter.enabled:
            self.display_formatter.active_types = ["text/plain", *["image/png"] * draw]
            self.display_formatter.mimebundle_formatter.enabled = draw

    def refuse(self, kind: Refused, detail: str) -> None:
        """Note a refusal that raises no error."""
        self.refusal = Refusal(kind, detail[:200])

    async def run_ast_nodes(
        self, statements: list[ast.stmt], name: str, interactivity: str, **options: Any
    ) -> bool:
        """Run a cell's statements. True means that one failed."""
        if self.nested or self.is_test:  # nested: a magic such as %%capture runs a cell of its own
            return bool(await super().run_ast_nodes(statements, name, interactivity, **options))
        self.nested = True
        try:
            for number, statement in enumerate(statements):
                shown = interactivity if statement is statements[-1] else "none"
                if await self._run_statement(number, statement, name, shown, options):
                    return True
            return False
        finally:
            self.nested = False

    async def _run_statement(
        self, number: int, statement: ast.stmt, name: str, shown: str, options: dict[str, Any]
    ) -> bool:
        result, self.refusal = options["result"], None
        defines = isinstance(statement, DEFINITIONS) and self.safe_statements != NONE
        if number >= self.safe_statements and not defines:
            self.dependencies.refuse(statement, Refusal(Refused.TIME))
            return False
        self.dependencies.statements.append(statement)
        failed = await super().run_ast_nodes([statement], name, shown, **options)
        if isinstance(result.error_in_exec, KeyboardInterrupt):
            self.safe_statements = min(self.safe_statements, number)
        if refusal := self.refusal or (failed and self._excuse(statement, result.error_in_exec)):
            self.dependencies.refuse(statement, refusal)
            result.error_in_exec = None
            return False
        if not failed:
            self.dependencies.note_success(statement)
        return bool(failed)

    def _excuse(self, statement: ast.stmt, error: BaseException | None) -> Refusal | None:
        if isinstance(error, KeyboardInterrupt):
            return Refusal(Refused.TIME)
        if isinstance(error, SyntaxError | NotImplementedError) or error is None:
            return None
        names = {*names_in(ast.unparse(statement)).uses, *[ANY_NAME] * isinstance(error, NameError)}
        return refusal_behind(error) or self.dependencies.refusal_of(names)

    def showtraceback(self, exc_tuple: Any = None, *_args: Any, **_kwargs: Any) -> None:
        error = exc_tuple[1] if exc_tuple else sys.exception()
        if not isinstance(error, KeyboardInterrupt):
            print(f"{type(error).__name__}: {error}")

    def showsyntaxerror(self, *_args: Any, **_kwargs: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def _format_exception_for_storage(self, *_args: Any, **_kwargs: Any) -> dict[str, Any]:
        return {}  # IPython 9 would lay out each traceback for its history, which is slow

    def system(self, command: str) -> None:
        print("(Shell commands are skipped during marking.)")
        self.refuse(Refused.COMMAND, f"!{command}")

    def getoutput(self, command: str, *_args: Any, **_kwargs: Any) -> SList:
        self.system(command)
        return SList()

    def enable_matplotlib(self, _gui: str | None = None) -> tuple[str, str]:
        return "inline", "inline"

    def ask_exit(self) -> None:
        pass

    def init_virtualenv(self) -> None:
        pass


def make_shell(profile: str) -> Shell:
    config = Config({"HistoryManager": {"enabled": False}})
    shell: Shell = Shell.instance(
        config=config,
        ipython_dir=profile,
        displayhook_class=ValueKeeper,
        display_pub_class=DisplayKeeper,
        display_page=True,
    )
    shell.dependencies = Dependencies(shell.user_ns)
    shell.display_formatter.ipython_display_formatter.enabled = False
    shell.begin()
    return shell
