"""On a standalone master with two workers. The tests run in order: the last has one worker."""

import signal
from dataclasses import replace
from functools import partial
from importlib.util import find_spec

import psutil
import pytest

from curation.servers import spark
from curation.servers.program import free_port
from kbcore import pipeline
from kbcore.cluster import regroup
from kbcore.cluster.master import check_spark
from kbcore.cluster.runner import Runner
from kbcore.completion.plan import plan_run
from kbcore.corpus.model import Document
from kbcore.embedding.building import graph_of_facts
from kbcore.errors import InputError, ServiceError
from kbcore.extraction import shards
from kbcore.settings import AlsSettings, Backends, Model
from tests.engine.completion import world
from tests.loopback import serving
from tests.outside import missing

SETTINGS = replace(world.SETTINGS, als=AlsSettings(iterations=3), infer=False)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    if not find_spec("pyspark"):
        missing("Needs PySpark and Java: run `make setup-all`.")
    from pyspark.sql import SparkSession

    with (
        spark.running(tmp_path_factory.mktemp("spark")) as running,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(shards, "SHARD_CHARACTERS", 1000)  # three batches, the last not settled
        patch.setattr(regroup, "FACTS_PER_PART", 400)  # two parts
        yield running
        SparkSession.builder.getOrCreate().stop()


@pytest.fixture(scope="module")
def mined(cluster, tmp_path_factory):
    return mine(tmp_path_factory.mktemp("there"), cluster), world.mine(
        tmp_path_factory.mktemp("here")
    )


def mine(folder, cluster, *added, **more):
    backends = Backends(spark_master=cluster.url)
    return pipeline.mine(
        world.ontology(),
        [*world.DOCUMENTS, *added],
        folder=folder,
        settings=SETTINGS,
        backends=backends,
        **more,
    )


def complete(facts, master="", **settings):
    return pipeline.complete(
        facts,
        world.ontology(),
        settings=replace(SETTINGS, **settings),
        backends=Backends(spark_master=master),
    )


def assert_same_facts(one, other):
    assert one.shards == other.shards
    for table in ("mentions", "triples", "facts"):
        assert one.scan(table).collect().equals(other.scan(table).collect())


def test_executors_find_the_same_facts(mined):
    assert_same_facts(*mined)


def test_a_driver_beside_its_master_listens_on_loopback_alone(mined):
    from pyspark import SparkContext

    driver = psutil.Process(SparkContext._gateway.proc.pid)
    listening = [c.laddr.ip for c in driver.net_connections() if c.status == psutil.CONN_LISTEN]
    assert {ip.removeprefix("::ffff:") for ip in listening} == {"127.0.0.1"}


def test_the_check_tells_a_master_from_a_web_page(cluster):
    check_spark(cluster.url)
    with serving(lambda *_: (200, {}, b"")) as page, pytest.raises(ServiceError, match="web page"):
        check_spark(page.replace("http", "spark"))


def test_all_that_needs_no_als_of_sparks_is_the_same(cluster, mined):
    settings = {"model": Model.COOCCURRENCE, "predict_phrases": True, "kinds": ("source",)}
    there = complete(mined[0], cluster.url, **settings)
    assert there.queues[0].suggestions
    assert there == complete(mined[1], **settings)
    assert list(mined[0].derived.glob("**/shuffled/part=1"))


def test_the_default_model_ranks_as_well_and_a_rerank_needs_no_cluster(cluster, mined):
    (queue,) = complete(mined[0], cluster.url).queues
    first = list(world.by_pair(queue))[: len(world.HIDDEN)]
    assert len(set(first) & set(world.HIDDEN)) >= 0.95 * len(world.HIDDEN)
    assert complete(mined[0], f"spark://127.0.0.1:{free_port('spark', 0)}").queues == [queue]


def test_an_added_document_is_scored_by_the_model_that_is_there(cluster, mined):
    pair = world.UNLINKED[0]
    facts = mine(mined[0].folder, cluster, Document("new", "", "{} causes {}.".format(*pair)))
    assert facts.settled.shards == mined[0].settled.shards != facts.shards
    learned = world.files(facts.settled.derived)
    found = world.by_pair(complete(facts, cluster.url).queues[0])
    assert learned
    assert world.files(facts.settled.derived) == learned
    assert found[pair].score > max(found[treated].score for treated in world.TREATS)


def test_the_papers_model_ranks_as_well(cluster, mined):
    settings = {"model": Model.GROTH, "als": AlsSettings(factors=2, iterations=3)}
    (queue,) = complete(mined[0], cluster.url, **settings).queues
    first = list(world.by_pair(queue))[: len(world.HIDDEN)]
    assert len(set(first) & set(world.HIDDEN)) >= 0.8 * len(world.HIDDEN)


def test_executors_count_the_same_phrase_graph(cluster, mined):
    there = graph_of_facts(mined[0], Runner(Backends(spark_master=cluster.url), mined[0].folder))
    here = graph_of_facts(mined[1])
    assert len(here.edges) > len(world.CAUSES)
    assert (there.edges.triples == here.edges.triples).all()
    assert (there.edges.counts == here.edges.counts).all()


def test_a_users_mistake_comes_back_in_its_own_words(cluster):
    runner, wrong = Runner(Backends(spark_master=cluster.url)), replace(SETTINGS, focus=("x",))
    with pytest.raises(InputError, match=r"^The ontology has no concept x\."):
        list(runner.map(partial(plan_run, world.ontology()), [wrong]))


def test_a_master_that_is_down_fails_the_run(cluster, tmp_path):
    down = cluster._replace(url=f"spark://127.0.0.1:{free_port('spark', 0)}")
    with pytest.raises(ServiceError, match="No Spark master answers"):
        mine(tmp_path, down)
    assert not list(tmp_path.iterdir())


def test_killing_a_worker_mid_run_changes_nothing(cluster, mined, tmp_path):
    alive = [cluster.programs[1]]

    def kill_once(stage, done, total):
        if done > 1 and alive:
            alive.pop().signal(signal.SIGKILL)

    assert_same_facts(mine(tmp_path, cluster, progress=kill_once), mined[1])
    assert not alive
