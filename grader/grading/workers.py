"""The processes that judge, one for each core. The loss of one touches only the job that it had."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

from grader.course.settings import import_helpers
from grader.runner.launcher import ONE_THREAD

Job = Callable[[], Any]


class WorkerLost(Exception):
    """Stands for the result of a job that ended its worker twice."""


def cores() -> int:
    """Those that we may use, which in a container are fewer than the host has."""
    from joblib import cpu_count

    return int(cpu_count())


class Workers:
    def __init__(self, course: Path, count: int = 0) -> None:
        self.course = course
        self.pools = [self._pool() for _ in range(count or cores())]  # of one process each

    def each(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Any]]:
        """Each job with its result, as they finish."""
        waiting, lost_once = deque(jobs), set[Job]()
        running: dict[Future[Any], tuple[int, Job]] = {}

        def start_next(worker: int) -> None:
            if waiting:
                job = waiting.popleft()
                running[self._submit(worker, job)] = worker, job

        for worker in range(len(self.pools)):
            start_next(worker)
        while running:
            finished = []
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                worker, job = running.pop(future)
                if not isinstance(future.exception(), BrokenProcessPool):
                    finished.append((job, future.result()))
                elif job in lost_once:
                    finished.append((job, WorkerLost()))
                else:
                    lost_once.add(job)
                    waiting.appendleft(job)
                start_next(worker)
            yield from finished

    def close(self) -> None:
        for pool in self.pools:
            processes = list((pool._processes or {}).values())  # no public way before Python 3.14
            pool.shutdown(wait=False, cancel_futures=True)
            for process in processes:  # they write nothing, so nothing is lost
                process.kill()

    def _submit(self, worker: int, job: Job) -> Future[Any]:
        try:
            return self.pools[worker].submit(_do, job)
        except BrokenProcessPool:
            self.pools[worker] = self._pool()
            return self.pools[worker].submit(_do, job)

    def _pool(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(1, context, initializer=_start, initargs=(self.course,))


def _start(course: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ.update(ONE_THREAD)
    import_helpers(course)


def _do(job: Job) -> Any:
    from grader.grading.own_limits import limit_next_job  # not before the course's helpers are in

    limit_next_job()
    return job()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
