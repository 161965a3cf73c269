"""Confine this process with Linux's Landlock (files), seccomp (system calls) and resource limits.

None of the three needs privileges or user namespaces, and none can be undone from within.
"""

import errno
import os
import site
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path
from typing import Any

from grader.runner import limits

# Everything else fails as if the kernel lacked it: sockets, new processes, signals to others,
# tracing, and changes to a file's mode, owner or times, which Landlock does not cover.
ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    sendto recvfrom fsync fdatasync ftruncate fadvise64 sendfile flock
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk munmap mremap mprotect madvise msync mbind get_mempolicy membarrier
    futex set_robust_list rseq set_tid_address sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer
    poll ppoll select pselect6 pause epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid getppid gettid getuid geteuid getgid getegid getrlimit uname sysinfo getrandom
    exit exit_group
""".split()  # noqa: SIM905
SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/share/fonts /usr/share/zoneinfo /etc/ld.so.cache
    /dev/urandom /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu
""".split()  # noqa: SIM905
CLONE_THREAD = 0x10000
TCGETS, FIONBIO, FIOCLEX = 0x5401, 0x5421, 0x5451


def missing() -> str:
    """Why there is no sandbox on this machine, or nothing if there is one."""
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    try:
        import landlock
        import pyseccomp  # noqa: F401

        landlock.landlock_abi_version()
    except Exception as error:
        return f"the sandbox needs Landlock (Linux 5.13 or later) and libseccomp: {error}"
    return ""


class Sandbox:
    """Prepared once, then entered by each forked runner."""

    def __init__(self, course: Path, also_readable: list[Path]) -> None:
        import landlock  # noqa: F401  (loaded here, so that no runner has to)

        python = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
        python += [os.path.join(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
        python += [path for path in sys.path if path.endswith("-packages")]  # named in a .pth file
        places = {Path(path).resolve() for path in [*python, *SYSTEM]}
        self.readable = [
            *also_readable,
            *(p for p in places if p.exists() and not course.is_relative_to(p)),
        ]
        self.calls = _call_filter()

    def enter(self, scratch: str, seconds: float) -> None:
        import resource

        import psutil
        from landlock import FSAccess, Ruleset

        held = psutil.Process().memory_info().data
        for limit, most in (
            (resource.RLIMIT_DATA, held + limits.MEMORY_MB * limits.MB),
            (resource.RLIMIT_FSIZE, limits.DISK_MB * limits.MB),
            (resource.RLIMIT_NOFILE, 64),
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_CPU, int(seconds)),  # in case the judge is no longer there
        ):
            resource.setrlimit(limit, (most, most))
        rules, reading = Ruleset(), FSAccess.READ_FILE | FSAccess.READ_DIR
        for path in [*self.readable, Path("/proc/self")]:
            rules.allow(path, rules=reading if path.is_dir() else FSAccess.READ_FILE)
        rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
        rules.allow(scratch)
        rules.apply()
        self.calls.load()
        # On some file systems Landlock's rules allow nothing, and every student would fail.
        for module in (os, psutil, sys.modules["numpy"]):
            Path(str(module.__file__)).open("rb").close()
        for path in [*filter(Path.is_dir, self.readable), Path(scratch)]:
            os.scandir(path).close()


def _call_filter() -> Any:
    import fcntl
    import mmap
    import socket

    import pyseccomp as seccomp

    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))

    def allow(name: str, argument: int | None = None, value: int = 0, mask: int = 0) -> None:
        how = (seccomp.MASKED_EQ, mask, value) if mask else (seccomp.EQ, value)
        with suppress(OSError):  # not every call exists on every processor
            calls.add_rule(
                seccomp.ALLOW, name, *([] if argument is None else [seccomp.Arg(argument, *how)])
            )

    for name in ALLOWED:
        allow(name)
    allow("clone", 0, CLONE_THREAD, mask=CLONE_THREAD)
    # OpenMP aborts if it may not pin its threads, so it is told that it has.
    calls.add_rule(seccomp.ERRNO(0), "sched_setaffinity")
    allow("prlimit64", 2, 0)  # read a limit, never set one
    allow("socketpair", 1, socket.SOCK_STREAM, mask=0xF)  # asyncio talks to itself through one
    for request in (TCGETS, FIONBIO, FIOCLEX):
        allow("ioctl", 1, request)
    for command in (
        fcntl.F_GETFD,
        fcntl.F_SETFD,
        fcntl.F_GETFL,
        fcntl.F_SETFL,
        fcntl.F_DUPFD_CLOEXEC,
        fcntl.F_GETLK,  # SQLite locks its files
        fcntl.F_SETLK,
    ):
        allow("fcntl", 1, command)
    # Shared anonymous memory would escape the memory limit.
    allow("mmap", 3, 0, mask=mmap.MAP_SHARED)
    allow("mmap", 3, 0, mask=mmap.MAP_ANONYMOUS)
    # Before Linux 6.2, Landlock lets a file be emptied by opening it read-only with O_TRUNC.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, flags, 0, mask=os.O_TRUNC)
        allow(name, flags, os.O_WRONLY, mask=os.O_ACCMODE)
        allow(name, flags, os.O_RDWR, mask=os.O_ACCMODE)
    return calls
