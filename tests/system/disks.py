"""System tests on real file systems, as an unprivileged user, and across an SSH disconnect.

    sudo python -m tests.system.disks [check_exfat check_ntfs check_other_device ...]

Linux only. Needs exfat-fuse, exfatprogs, ntfs-3g, strace and openssh-server. All files are created
in a temporary directory, and the SSH server listens on loopback only.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import traceback
from contextlib import ExitStack
from pathlib import Path

from tests.isolation import build_home_variables
from tests.plan_helpers import read_normalized_tree
from tests.support import SAMPLE_FILE_NAMES, read_tree, write_tree

PROJECT_ROOT = Path(__file__).parents[2]
FILES = [
    *SAMPLE_FILE_NAMES,
    "IMG_1.CR2",
    "IMG_1.xmp",
    "发票.pdf",
    "w.html",
    "w_files/i.png",
    "documents/report.pdf",
]


def run_command(*arguments):
    process = subprocess.run(list(map(str, arguments)), check=True, capture_output=True, text=True)
    return process.stdout.strip()


def wait_until(condition, timeout_seconds=30):
    deadline = time.monotonic() + timeout_seconds
    while not condition():
        assert time.monotonic() < deadline, f"condition still false after {timeout_seconds} seconds"
        time.sleep(0.02)


class SystemHarness(ExitStack):
    def __init__(self, root):
        super().__init__()
        self.root, self.home = root, root / "home"
        self.home.mkdir()
        self.program_command = [sys.executable, "-m", "tui"]
        self.environment = build_home_variables(self.home)
        self.environment |= {"LANG": "C.UTF-8", "PATH": os.environ["PATH"]}
        self.environment["PYTHONPATH"] = str(PROJECT_ROOT)

    def mount(self, path, *command):
        path.mkdir(parents=True, exist_ok=True)
        run_command(*command, path)
        self.callback(subprocess.run, ["umount", path], capture_output=True)
        return path

    def mount_tmpfs(self, path, options="size=64m"):
        return self.mount(path, "mount", "-t", "tmpfs", "-o", options, "tmpfs")

    def create_disk_image(self, mkfs_command, *mount_command):
        image_path = self.root / "disk.img"
        run_command("truncate", "-s", "64M", image_path)
        run_command(*mkfs_command, image_path)
        loop_device = run_command("losetup", "-f", "--show", image_path)
        self.callback(run_command, "losetup", "-d", loop_device)
        self.mount_image = lambda: self.mount(self.root / "disk", *mount_command, loop_device)
        return self.mount_image()

    def write_config(self, config_text):
        write_tree(self.home, {".config/tidy-tui/config.toml": config_text})

    def run_tidy(self, directory, *arguments, expected_status=0, wrapper_command=()):
        command = [
            *wrapper_command,
            *self.program_command,
            directory,
            "--offline",
            "--json",
            "--yes",
            *arguments,
        ]
        process = subprocess.run(
            list(map(str, command)), env=self.environment, capture_output=True, cwd=self.root
        )
        assert process.returncode == expected_status, (
            process.returncode,
            process.stdout[-900:],
            process.stderr[-900:],
        )
        assert b"Traceback" not in process.stderr
        return json.loads(process.stdout) if process.stdout else None

    def assert_round_trip(self, directory, *other_directories):
        def read_state():
            return [read_normalized_tree(path) for path in (directory, *other_directories)]

        initial_state = read_state()
        self.run_tidy(directory, "--tidy")
        tidied_state = read_state()
        assert tidied_state != initial_state and not self.run_tidy(directory, "--tidy")["changes"]
        for command, expected_state in [
            ("--undo", initial_state),
            ("--redo", tidied_state),
            ("--undo", initial_state),
        ]:
            self.run_tidy(directory, command)
            assert read_state() == expected_state, (command, read_state())


def build_strace_command(syscall, fault):
    return [
        "strace",
        "-fqq",
        "-o",
        os.devnull,
        "-e",
        f"trace={syscall}",
        "-e",
        f"inject={syscall}:{fault}",
    ]


def check_non_posix_disk(harness: SystemHarness, disk):
    """Check a case-insensitive disk that has no RENAME_NOREPLACE and renumbers inodes on mount."""
    directory = write_tree(disk / "Card", FILES)
    original_tree = read_tree(directory)
    harness.assert_round_trip(directory)
    harness.run_tidy(directory, "--say", "rename notes.txt to NOTES.txt")
    assert "notes.txt" in read_tree(directory).values()
    harness.run_tidy(disk / "CARD", "--undo")
    result = harness.run_tidy(directory, "--say", "rename notes.txt to a:b.txt", expected_status=1)
    assert "does not allow the name" in str(result["failed"]), result
    assert read_tree(directory) == original_tree
    harness.write_config('[rules.chain]\nextension = "log"\nrename = "{counter}"\n')
    original_tree = read_tree(write_tree(directory, ["2.log", "3.log", "4.log"]))
    for call_number in (2, 4, 7, 12):
        harness.run_tidy(
            directory,
            "--tidy",
            expected_status=-9,
            wrapper_command=build_strace_command("renameat2", f"signal=KILL:when={call_number}"),
        )
        run_command("umount", disk)
        harness.mount_image()
        harness.run_tidy(directory, "--recover", "rollback")
        assert read_tree(directory) == original_tree, read_tree(directory)
    harness.write_config(f'[rules.card]\nglob = "*"\nto = "{disk}/In"\n')
    (disk / "In").mkdir()
    harness.assert_round_trip(write_tree(harness.root / "local", FILES), disk / "In")


def check_exfat(harness: SystemHarness):
    check_non_posix_disk(harness, harness.create_disk_image(["mkfs.exfat"], "mount.exfat-fuse"))


def check_ntfs(harness: SystemHarness):
    check_non_posix_disk(
        harness,
        harness.create_disk_image(
            ["mkntfs", "-FQq"], "lowntfs-3g", "-o", "ignore_case,windows_names"
        ),
    )


def check_other_device(harness: SystemHarness):
    external_root = harness.mount_tmpfs(harness.root / "nas", "size=600m")
    harness.write_config(f'[rules.far]\nglob = "*"\nto = "{external_root}"\n')
    directory = write_tree(harness.root / "files", FILES)
    harness.assert_round_trip(directory, external_root)
    large_file_directory = harness.root / "big"
    write_tree(large_file_directory, {"film.mkv": os.urandom(1 << 20) * 400})
    harness.run_tidy(
        large_file_directory,
        "--tidy",
        expected_status=-9,
        wrapper_command=build_strace_command("write", "signal=KILL:when=200"),
    )
    assert [name.startswith(".tidy-copy-") for name in os.listdir(external_root)] == [True]
    assert (large_file_directory / "film.mkv").stat().st_size == 400 << 20
    harness.run_tidy(large_file_directory, "--recover", "finish")
    assert os.listdir(external_root) == ["film.mkv"] and not os.listdir(large_file_directory)
    run_command("umount", external_root)
    assert "mount point" in str(harness.run_tidy(directory, "--tidy", expected_status=1))
    assert (
        "Mount its disk"
        in harness.run_tidy(large_file_directory, "--undo", expected_status=1)["reply"]
    )
    assert not os.listdir(external_root)


def check_nested_mounts(harness: SystemHarness):
    directory = harness.root / "files"
    write_tree(harness.mount_tmpfs(directory / "usb"), ["a.txt", "b.txt"])
    bind_mount = harness.mount(
        harness.root / "bound", "mount", "--bind", write_tree(harness.root / "store", ["x"])
    )
    harness.write_config(
        '[rules.a]\nin_folder = "usb"\nglob = "a*"\ntrash = true\n'
        f'[rules.b]\nextension = "pdf"\nto = "{bind_mount}"\n'
    )
    harness.assert_round_trip(write_tree(directory, ["1.pdf", "2.pdf"]), bind_mount)
    alias_mount = harness.mount(
        harness.root / "alias", "mount", "--bind", write_tree(harness.root / "one", ["a.jpg"])
    )
    harness.run_tidy(harness.root / "one", "--tidy")
    harness.run_tidy(alias_mount, "--undo")
    assert list(read_tree(alias_mount)) == ["a.jpg"]


def fill_disk(disk):
    subprocess.run(["dd", "if=/dev/zero", f"of={disk}/filler"], capture_output=True)


def check_full_disk(harness: SystemHarness):
    disk = harness.mount_tmpfs(harness.root / "full", "size=1m,nr_inodes=64")
    directory = write_tree(disk / "files", FILES)
    original_tree = read_tree(directory)
    fill_disk(disk)
    harness.assert_round_trip(directory)
    while os.statvfs(disk).f_ffree > 2:
        tempfile.mkdtemp(dir=disk)
    result = harness.run_tidy(directory, "--tidy", expected_status=1)
    assert result["changes"] and "the disk is full" in str(result["failed"])
    harness.run_tidy(directory, "--undo")
    assert read_tree(directory) == original_tree
    harness.write_config(f'[rules.far]\nglob = "*"\nto = "{disk}"\n')
    local_directory = write_tree(harness.root / "local", FILES)
    assert "free" in str(harness.run_tidy(local_directory, "--tidy", expected_status=1)["failed"])
    assert read_tree(local_directory) == original_tree


def check_full_journal_disk(harness: SystemHarness):
    harness.mount_tmpfs(harness.home, "size=1m")
    directory = write_tree(harness.root / "files", FILES)
    original_tree = read_tree(directory)
    harness.assert_round_trip(directory)
    fill_disk(harness.home)
    assert "free space" in harness.run_tidy(directory, "--tidy", expected_status=1)["reply"]
    assert read_tree(directory) == original_tree
    (harness.home / "filler").unlink()
    # Inject ENOSPC or SIGKILL at each successive `fdatasync` call of SQLite's commits.
    for fault in [
        f"{fault_type}:when={n}+"
        for fault_type in ("error=ENOSPC", "signal=KILL")
        for n in range(1, 12)
    ]:
        subprocess.run(
            [
                *build_strace_command("fdatasync", fault),
                *harness.program_command,
                directory,
                "--offline",
                "--tidy",
                "--yes",
            ],
            env=harness.environment,
            capture_output=True,
        )
        harness.run_tidy(directory, "--recover", "rollback")
        harness.run_tidy(directory, "--undo")
        assert read_tree(directory) == original_tree, fault


def check_read_only_disk(harness: SystemHarness):
    directory = write_tree(harness.mount_tmpfs(harness.root / "disk"), FILES)
    original_tree, external_root = read_tree(directory), write_tree(harness.root / "nas", ["x"])
    run_command("mount", "-o", "remount,ro", directory)
    assert "read-only" in str(harness.run_tidy(directory, "--tidy", expected_status=1)["failed"])
    harness.write_config(f'[rules.far]\nglob = "*"\nto = "{external_root}"\n')
    assert "read-only" in str(harness.run_tidy(directory, "--tidy", expected_status=1)["failed"])
    assert (read_tree(directory), read_tree(external_root)) == (original_tree, {"x": "x"})
    assert not harness.run_tidy(directory, "--undo")["applied"]


def check_unprivileged_user(harness: SystemHarness):
    """Run a copy of the code as `nobody`. The base interpreter must be executable by all users."""
    code_directory = harness.root / "code"
    shutil.copytree(PROJECT_ROOT / "tui", code_directory / "tui")
    shutil.copy(PROJECT_ROOT / "config.toml", code_directory)
    for package in ("platformdirs", "xxhash", "pathvalidate", "regex"):
        shutil.copytree(Path(sysconfig.get_path("purelib"), package), code_directory / package)
    harness.environment["PYTHONPATH"] = str(code_directory)
    harness.program_command = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
    harness.program_command += [os.path.realpath(sys.executable), "-m", "tui"]
    directory, external_root = (
        write_tree(harness.root / "files", FILES),
        harness.mount_tmpfs(harness.root / "nas"),
    )
    harness.write_config("")
    run_command("chown", "-R", "nobody", harness.root)
    harness.assert_round_trip(directory)
    original_tree = read_tree(directory)
    os.chown(directory / "documents", 0, 0)
    result = harness.run_tidy(directory, "--tidy", expected_status=1)
    assert {failure["reason"] for failure in result["failed"]} == {"permission denied"}
    harness.run_tidy(directory, "--undo")
    assert read_tree(directory) == original_tree
    (directory / "w_files").chmod(0o555)
    (directory / "notes.txt").chmod(0o444)
    harness.write_config(f'[rules.far]\nglob = "*"\nto = "{external_root}"\n')
    harness.assert_round_trip(directory, external_root)
    assert (directory / "notes.txt").stat().st_mode & 0o777 == 0o444


def check_ssh_disconnect(harness: SystemHarness):
    for key_name in ("host", "client"):
        run_command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", harness.root / key_name)
    with socket.create_server(("127.0.0.1", 0)) as port_probe:
        port = port_probe.getsockname()[1]
    os.makedirs("/run/sshd", exist_ok=True)
    options = ["ListenAddress=127.0.0.1", f"AuthorizedKeysFile={harness.root}/client.pub"]
    options += ["StrictModes=no", "PasswordAuthentication=no", "PidFile=none"]
    options += [f"SetEnv=HOME={harness.home} PYTHONPATH={PROJECT_ROOT} LANG=C.UTF-8"]
    server = subprocess.Popen(
        [*f"/usr/sbin/sshd -D -e -f /dev/null -h {harness.root}/host -p {port}".split()]
        + [f"-o{option}" for option in options],
        stderr=subprocess.PIPE,
    )
    harness.callback(server.wait)
    harness.callback(server.terminate)
    assert b"listening" in server.stderr.readline()
    directory = write_tree(harness.root / "files", {f"{n}.pdf": "" for n in range(30_000)})
    original_tree, pid_file = read_tree(directory), harness.root / "pid"
    for direction in ("rollback", "finish"):
        program = " ".join(harness.program_command)
        command = f"echo $$ >{pid_file}; exec {program} {directory} --offline --tidy --yes"
        client = subprocess.Popen(
            [
                *f"ssh -tt -F /dev/null -i {harness.root}/client -p {port}".split(),
                *("-oStrictHostKeyChecking=no", "-oUserKnownHostsFile=/dev/null"),
                *("127.0.0.1", command),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        harness.callback(client.kill)
        wait_until((directory / "Documents").exists)
        client.kill()
        client.wait()
        cmdline_path = Path(f"/proc/{int(pid_file.read_text())}/cmdline")
        wait_until(
            lambda cmdline_path=cmdline_path: (
                not cmdline_path.exists() or not cmdline_path.read_bytes()
            ),
            timeout_seconds=5,
        )
        assert 1 < len(os.listdir(directory)) <= len(original_tree), (
            "the disconnect was not during the apply"
        )
        assert "interrupted" in harness.run_tidy(directory, "--tidy", expected_status=3)["reply"]
        harness.run_tidy(directory, "--recover", direction)
        prefix = "Documents/" * (direction == "finish")
        assert read_tree(directory) == {prefix + name: "" for name in original_tree}


CHECKS = [
    check_exfat,
    check_ntfs,
    check_other_device,
    check_nested_mounts,
    check_full_disk,
    check_full_journal_disk,
    check_read_only_disk,
    check_unprivileged_user,
    check_ssh_disconnect,
]


def main(check_names):
    failure_count = 0
    for run_check in [
        harness for harness in CHECKS if not check_names or harness.__name__ in check_names
    ]:
        with tempfile.TemporaryDirectory() as root, SystemHarness(Path(root)) as harness:
            try:
                run_check(harness)
            except Exception:
                failure_count += 1
                traceback.print_exc()
                print(f"FAILED  {run_check.__name__}", flush=True)
            else:
                print(f"passed  {run_check.__name__}", flush=True)
    return bool(failure_count)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
