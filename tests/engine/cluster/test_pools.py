import signal
import tempfile

import pytest

from kbcore.cluster.pools import in_processes
from kbcore.errors import ServiceError


def test_results_come_in_order_and_leave_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert list(in_processes(hex, range(20), 2)) == list(map(hex, range(20)))
    assert not list(tmp_path.iterdir())


def test_a_process_that_is_killed_fails_the_work_with_advice():
    with pytest.raises(ServiceError, match="want of memory"):
        list(in_processes(signal.raise_signal, [signal.SIGKILL], 2))
