"""A launch does not depend on the health of the browser that was kept ready for it."""

import signal
from contextlib import suppress

import psutil
import pytest

from serving import alive, click, until


def renderers(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if "--type=renderer" in " ".join(process.cmdline()):
                found.append(process)
    return found


@pytest.mark.parametrize("harm", [signal.SIGKILL, signal.SIGSTOP])
@pytest.mark.parametrize("victims", [list, renderers])
def test_a_dead_or_hung_spare_is_replaced(serve, site, victims, harm):
    service = serve()
    until(lambda: renderers(service.descendants()))
    spare = service.descendants()
    for process in victims(spare):
        with suppress(psutil.NoSuchProcess):
            process.send_signal(harm)

    session = service.open(site.url)
    assert not service.act(session, click()).step.HasField("error")
    assert not service.recorded(session).steps[0].HasField("error")
    if victims is list:
        until(lambda: not alive(spare))
