"""`jglass cache`, `jglass doctor` and `jglass completion`."""

import os
import platform
import shutil
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import click
from click.shell_completion import shell_complete
from rich.filesize import decimal

from jglass.cachedir import CONTENTS, cache_folder, cache_root
from jglass.child import JGLASS_RUN, run_child
from jglass.errors import JglassError
from jglass.jdk import find_jdk

_BOOT_TIME_LIMIT = 300


@click.command(epilog="Example: jglass cache --clear")
@click.option("--clear", is_flag=True, help="Delete it all. Whatever is needed again is rebuilt.")
def cache(clear: bool) -> None:
    """Show or clear what jglass keeps between runs."""
    root = cache_root()
    click.echo(f"{root} (set JGLASS_CACHE to move it)")
    # JGLASS_CACHE may name a folder that holds other things too, so only jglass's own folders are touched.
    for name, content in CONTENTS.items():
        size = sum(file.lstat().st_size for file in (root / name).rglob("*"))
        if clear and (root / name).is_dir():
            try:
                shutil.rmtree(root / name)
            except OSError as error:
                raise JglassError(f"cannot clear {root / name}: {error.strerror}") from error
        click.echo(f"  {name:<10}{decimal(size):>10}  {content}{' (cleared)' if clear and size else ''}")


@click.command(epilog="Example: jglass doctor --jdk /usr/lib/jvm/temurin-25-jdk-amd64")
@click.option("--jdk", "home", type=click.Path(path_type=Path), help="The JDK to check, if not the default one.")
def doctor(home: Path | None) -> None:
    """Check that jglass can work here, and say what is missing."""
    libraries = ", ".join(f"{name} {version(name)}" for name in ("llvmlite", "numba", "greenlet", "duckdb"))
    click.echo(
        f"jglass {version('jglass')} on Python {platform.python_version()}, {platform.platform()}\n{libraries}\n"
    )
    checks: dict[str, Callable[[], str]] = {
        "Cache": _check_cache,
        "JDK": lambda: f"{find_jdk(home).runtime_version} in {find_jdk(home).home}",
        "javac": lambda: _check_javac(home),
        "VM": lambda: _check_boot(home),
    }
    problems = 0
    for name, check in checks.items():
        try:
            click.echo(f"{click.style('ok     ', fg='green')} {name}: {check()}")
        except JglassError as error:
            problems += 1
            click.echo(f"{click.style('PROBLEM', fg='red')} {name}: {error}")
    if problems:
        click.echo("\nThe dump analyser needs only the cache.")
        sys.exit(1)


@click.command(epilog='Example: eval "$(jglass completion bash)"')
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands in a shell."""
    shell_complete(context.find_root().command, {}, "jglass", "_JGLASS_COMPLETE", f"{shell}_source")


def _check_cache() -> str:
    if not os.access(cache_folder("code"), os.W_OK):
        raise JglassError(f"{cache_root()} is read-only; set JGLASS_CACHE")
    return f"{cache_root()}, with {decimal(shutil.disk_usage(cache_root()).free)} free"


def _check_javac(home: Path | None) -> str:
    javac = find_jdk(home).javac
    if not os.access(javac, os.X_OK):
        raise JglassError(f"{javac} is missing, so only classes and jars can be run, not .java files")
    return str(javac)


def _check_boot(home: Path | None) -> str:
    """The library's own launcher answers for a class that does not exist, which it can do only once it has booted."""
    command = [*JGLASS_RUN, "--jdk", str(find_jdk(home).home), "jglass.NoSuchClass"]
    run = run_child(command, time_limit=_BOOT_TIME_LIMIT)
    if "java.lang.ClassNotFoundException" not in run.stderr:
        raise JglassError((run.stdout + run.stderr).strip())
    return "boots the class library"
