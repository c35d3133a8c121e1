from numba.core import caching

from circuitc.compute.jit import kernel


def test_a_kernel_runs_where_no_cache_can_be_written(monkeypatch):
    def unwritable(locator):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", unwritable)

    @kernel
    def twice(x):
        return 2 * x

    assert twice(21) == 42 and twice.stats.cache_path is None
