"""The `forethought` command. Each command imports what it needs, so that `--help` is instant."""

import errno
from typing import Any

import click

from forethought.cli.backup import backup, restore
from forethought.cli.data import export, import_moves
from forethought.cli.fit import fit
from forethought.cli.recover import recover
from forethought.cli.report import report
from forethought.cli.serve import serve
from forethought.cli.simulate import simulate
from forethought.cli.study import study
from forethought.cli.user import user
from forethought.cli.worker import worker
from forethought.models.errors import InputError


class _OneLineErrors(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.exceptions.NoArgsIsHelpError:
            raise
        except click.UsageError as error:  # a new one, without the lines of usage
            raise click.UsageError(" ".join(error.format_message().split())) from None
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}.") from None


@click.group(
    cls=_OneLineErrors,
    commands=[
        serve,
        study,
        simulate,
        export,
        import_moves,
        fit,
        recover,
        report,
        backup,
        restore,
        user,
        worker,
    ],
)
@click.version_option(package_name="forethought")
def main() -> None:
    """Run planning experiments, from the first move to the fitted model.

    Data is kept in the folder FORETHOUGHT_DATA (default ./forethought-data), or in PostgreSQL if
    FORETHOUGHT_DATABASE_URL is set.
    """
