"""Downloads over HTTPS, from a host on loopback whose certificate is trusted or is not."""

import os
import shutil
import sys

import pytest
from exports import export, runtime_or_skip
from file_hosts import hosting, self_signed

from tasban.app.export import runtime
from tools import bundle

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="It needs openssl.")


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """The only source of Pyodide and of wheels, for a Python with no root certificates."""
    with hosting(runtime_or_skip(), self_signed(tmp_path)) as host:
        for name in [name for name in os.environ if name.startswith("PIP_")]:
            monkeypatch.delenv(name)
        settings = {
            "PATH": "",  # So there is no npm.
            "TASBAN_CACHE": tmp_path / "cache",
            "TASBAN_PYODIDE_URL": host.url,
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_INDEX_URL": host.url,
            "PIP_RETRIES": 1,
            "PIP_DISABLE_PIP_VERSION_CHECK": 1,
            "SSL_CERT_FILE": tmp_path / "none",
            "SSL_CERT_DIR": tmp_path / "none",
            "no_proxy": "127.0.0.1",
        }
        for name, value in settings.items():
            monkeypatch.setenv(name, str(value))
        yield host


def fill_cache(mirror, *, but):
    shutil.copytree(mirror.folder, runtime.cache() / "runtime")
    (runtime.cache() / "runtime" / but).unlink()


@pytest.mark.skipif(sys.platform != "linux", reason="It stands in for Linux's certificates.")
def test_a_python_with_no_roots_trusts_what_the_system_does(mirror, tmp_path, monkeypatch):
    fill_cache(mirror, but="pyodide.mjs")
    systems_own = [str(tmp_path / "fullchain.pem")]
    monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", systems_own)
    assert (runtime.folder() / "pyodide.mjs").is_file()
    assert "pyodide.mjs" in mirror.sent


@pytest.mark.parametrize(
    ("missing", "what"), [("pyodide.mjs", "Pyodide"), (runtime.NUMPY_WHEEL, "NumPy")]
)
def test_an_export_names_an_untrusted_certificate(mirror, tmp_path, capsys, missing, what):
    fill_cache(mirror, but=missing)
    assert export("--out", tmp_path / "site") == 2
    told = capsys.readouterr().err
    assert f"{what} could not be fetched, because this computer does not trust" in told
    assert "needs the internet" not in told
    assert mirror.sent == []


def test_a_bundle_names_an_untrusted_certificate(mirror, tmp_path, capsys):
    assert bundle.main(["--platform", "linux", "--out", str(tmp_path / "bundle")]) == 1
    told = capsys.readouterr().err
    assert "does not trust the download's security certificate" in told
    assert "another --python" not in told
