"""The processes that judge, one for each core."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from grader.course.settings import import_helpers
from grader.errors import CourseError
from grader.runner.launcher import ONE_THREAD

Job = TypeVar("Job")
Done = TypeVar("Done")


def cores() -> int:
    """Those that we may use. In a container, one worker for each of the host's would time out."""
    from joblib import cpu_count

    return int(cpu_count())


def each(
    work: Callable[[Job], Done], jobs: Iterable[Job], course: Path, count: int = 0
) -> Iterator[tuple[Job, Done]]:
    """Each job with its result, as they finish. Few wait at a time, so memory stays flat."""
    count = count or cores()
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(count, context, initializer=_start, initargs=(course,))
    waiting, running = iter(jobs), dict[Future[Done], Job]()
    try:
        while True:
            room = 3 * count - len(running)
            running |= {pool.submit(work, job): job for job in islice(waiting, room)}
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    except BrokenProcessPool as error:
        raise CourseError("a grading process was killed. Run this again to carry on.") from error
    finally:
        workers: dict[int, Any] = dict(pool._processes or {})  # no public way before Python 3.14
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in workers.values():  # they write nothing, so nothing is lost
            worker.kill()


def _start(course: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ.update(ONE_THREAD)
    import_helpers(course)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
