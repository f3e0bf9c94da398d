"""Interactive psql on a pseudo-terminal: tab completion. PSQL picks the binary."""
import os
import pty
import select
import signal
import time

from probe import main, step


def completes(typed, want):
    pid, fd = pty.fork()
    if pid == 0:
        psql = os.environ.get("PSQL", "psql")
        os.execvpe(psql, [psql, "-X"], {**os.environ, "TERM": "dumb", "PSQL_HISTORY": os.devnull, "PGAPPNAME": "psql-tab"})

    def read_until(text):
        seen, deadline = b"", time.monotonic() + 60
        while text.encode() not in seen:
            if not select.select([fd], [], [], max(0, deadline - time.monotonic()))[0]:
                raise AssertionError(f"{text!r} did not appear in {seen!r}")
            seen += os.read(fd, 4096)

    try:
        read_until(os.environ["PGDATABASE"] + "=")
        os.write(fd, typed.encode() + b"\t")
        read_until(want)
    finally:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        os.close(fd)


@step
def schema():
    completes("SELECT * FROM mz_int", "mz_internal.")


@step
def relation():
    completes(r"\d mz_internal.mz_source_stati", "mz_source_statistics")


@step
def column():
    completes("SELECT * FROM mz_internal.mz_source_statistics WHERE schema_outd", "schema_outdated")


@step
def setting():
    completes("SHOW statement_ti", "statement_timeout")


main("psql_tab")
