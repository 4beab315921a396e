"""Another machine, `box`, behind a real sshd on loopback."""

import fcntl
import getpass
import os
import shutil
import socket
import struct
import subprocess
import termios
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.board.far import FarMachine
from tests.support.harness.network import reserve_port
from tests.support.sandbox import need, wait_until

SSHD = shutil.which("sshd", path="/usr/sbin:/usr/bin")


class SshMachine(FarMachine):
    def __init__(self, folder, near):
        need(SSHD, "OpenSSH's server is not installed")
        super().__init__(folder, near)
        self._reserved = reserve_port()
        self._port = self._reserved.getsockname()[1]
        for key in ("host", "user"):
            make_key = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key]
            subprocess.run(make_key, env=near.env, check=True)
        self._configure_server()
        self._configure_client()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._reserved.close()

    def start(self):
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        command = [SSHD, "-D", "-f", self._folder / "sshd_config", "-E", self._log]
        self._server = subprocess.Popen(command, env={})
        wait_until(self._listens)

    def stop(self):
        """It takes no more logins. Those that it has go on."""
        self._server.terminate()
        self._server.wait()

    def cut(self):
        """Kill sshd's end of each connection."""
        for server in self.servers():
            next(each for each in server.parents() if each.name().startswith("sshd")).kill()

    @contextmanager
    def persons_master(self):
        """An ssh of the person's own, which shares its connection."""
        ssh = [self._folder / "bin/ssh", "-N", "-oRemoteCommand=none", "box"]
        with TemporaryDirectory(dir="/tmp") as short:  # A socket's path has a low limit.
            with open(self._folder / "config", "a") as config:
                config.write(f"ControlMaster auto\nControlPath {short}/master\n")
            with subprocess.Popen(ssh, env=self.near.env) as master:
                try:
                    wait_until(Path(short, "master").exists)
                    yield master
                finally:
                    master.kill()

    def is_unread_by(self, server):
        """Whether more than a heartbeat waits on that process's standard input."""
        pipe = os.open(f"/proc/{server.pid}/fd/0", os.O_RDONLY | os.O_NONBLOCK)
        try:
            return struct.unpack("i", fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)))[0] > 20
        finally:
            os.close(pipe)

    def _ssh(self):
        """ssh finds its config by the account's home, whatever HOME says."""
        return f'exec {shutil.which("ssh")} -F {self._folder}/config "$@"'

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self._port)) == 0

    def _configure_server(self):
        folder, home = self._folder, self.home.path
        shell = f'env -i HOME={home} PATH=/usr/bin:/bin sh -c "$SSH_ORIGINAL_COMMAND"'
        settings = {
            "ListenAddress": f"127.0.0.1:{self._port}",
            "HostKey": folder / "host",
            "AuthorizedKeysFile": folder / "user.pub",
            "AuthenticationMethods": "publickey",
            "PidFile": "none",
            "StrictModes": "no",
            "UsePAM": "yes" if os.geteuid() == 0 else "no",  # Without PAM a locked root is refused.
            "PermitUserRC": "no",
            "SetEnv": f"HOME={home}",
            "ForceCommand": f"cd {home} && {shell}",
        }
        (folder / "sshd_config").write_text("".join(f"{k} {v}\n" for k, v in settings.items()))

    def _configure_client(self):
        folder = self._folder
        (folder / "known").write_text(f"box {(folder / 'host.pub').read_text()}")
        (folder / "config").write_text(
            f"HostName 127.0.0.1\nPort {self._port}\nUser {getpass.getuser()}\nHostKeyAlias box\n"
            f"IdentityFile {folder}/user\nIdentitiesOnly yes\nUserKnownHostsFile {folder}/known\n"
            "RemoteCommand tmux attach\n"
        )
