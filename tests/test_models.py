"""Every kind of model scores as its vectors do, through `evaluate` and through mteb, and under a name of its own."""

import json
import pickle
from collections import Counter
from dataclasses import replace

import mteb
import numpy as np
import pytest
import torch
from host_toys import run, save_toy, toy_dataset, toy_vector
from mteb.models import CachedEmbeddingWrapper, CompressionWrapper
from mteb.models.model_implementations.cde_models import CDEWrapper
from sentence_transformers import CrossEncoder, SentenceTransformer, SparseEncoder
from tiny_models import KINDS, by_hand, load_tiny, save_tiny, tiny_tokenizer
from transformers import pipeline

from mteb_morph_analogy import InputError, Vectors, compare, evaluate, host, read_vectors
from mteb_morph_analogy.cli import main
from mteb_morph_analogy.models import word_encoder
from mteb_morph_analogy.vectors.fingerprint import witness_record

pytestmark = pytest.mark.filterwarnings("ignore:Estimating quantization", "ignore::FutureWarning")

TOY = toy_dataset()
WORDS = TOY.vocabulary


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return {kind: save_tiny(kind, tmp_path_factory.mktemp("models") / kind) for kind in KINDS}


@pytest.fixture
def encoder(tiny):
    return SentenceTransformer(str(tiny["bert"]), local_files_only=True)


@pytest.fixture
def tasks(tmp_path):
    return host.tasks(save_toy(tmp_path / "toy"))


def figures(result):
    """The score, and for analogies a figure that any change of the vectors moves."""
    result = result if isinstance(result, dict) else result.to_dict()
    return result["accuracy"], result.get("offset_concentration", 0)


def close_to(result):
    return pytest.approx(figures(result), abs=1e-5)


def assert_scores_as(model, expected, tasks, **chosen):
    through_mteb = run(host.as_model(model, **chosen), tasks)
    for task, result in zip(tasks, through_mteb, strict=True):
        wanted = close_to(evaluate(TOY, expected, task.method))
        assert figures(result) == wanted
        assert figures(evaluate(TOY, model, task.method, **chosen)) == wanted


def embed(texts):
    assert isinstance(texts, list) and all(isinstance(text, str) for text in texts)
    return [toy_vector(text).tolist() for text in texts]


class Client:
    """An API that takes 96 texts at most, and whose answers jitter."""

    def __init__(self):
        self.sent, self.random = [], np.random.default_rng(0)

    def encode(self, texts, **kwargs):
        assert len(texts) <= 96
        self.sent += texts
        rows = np.array(embed(texts))
        return rows / np.linalg.norm(rows, axis=1, keepdims=True) + self.random.normal(0, 2e-5, rows.shape)


@pytest.mark.parametrize("model", [embed, lambda texts: map(torch.tensor, embed(texts)), Client()])
def test_functions_and_clients_get_strings(model, tasks):
    assert_scores_as(model, (WORDS, embed(WORDS)), tasks)


@pytest.mark.parametrize(("kind", "usual"), [("bert", "mean"), ("gpt2", "mean"), ("llama", "last"), ("t5", "mean")])
def test_a_transformer_scores_alike_by_name_and_as_an_object(tiny, tasks, kind, usual):
    expected = by_hand(kind, tiny[kind], WORDS, pooling=usual)
    training = load_tiny(kind, tiny[kind]).train()
    for model in (tiny[kind], load_tiny(kind, tiny[kind]), (training, tiny_tokenizer(kind))):
        assert_scores_as(model, expected, tasks[:1])
    assert all(module.training for module in training.modules())


@pytest.mark.parametrize(
    ("kind", "layer", "pooling"), [("bert", 1, "cls"), ("bert", 0, "max"), ("gpt2", -2, "last"), ("t5", 2, "mean")]
)
def test_a_layer_and_a_pooling_are_chosen(tiny, tasks, kind, layer, pooling):
    assert_scores_as(tiny[kind], by_hand(kind, tiny[kind], WORDS, layer, pooling), tasks, layer=layer, pooling=pooling)


def test_all_layers_come_from_one_pass(tiny):
    model, passed = load_tiny("bert", tiny["bert"]), []
    model.bert.embeddings.register_forward_hook(lambda module, inputs, output: passed.append(len(output)))
    results = evaluate(TOY, model, layer="all", name="mine")
    assert sum(passed) == len(WORDS) + 1  # one more counts the layers
    assert [(result.model, result.layer) for result in results] == [("mine", layer) for layer in range(4)]
    for layer, result in enumerate(results):
        assert figures(result) == close_to(evaluate(TOY, by_hand("bert", tiny["bert"], WORDS, layer)))


def test_the_commands_take_layers_and_names(tiny, tasks, tmp_path, capsys):
    data, model = str(tmp_path / "toy"), str(tiny["bert"])
    assert main(["evaluate", data, "--model", model, "--layer", "all", "--json"]) == 0
    layers = json.loads(capsys.readouterr().out)
    assert main(["evaluate", data, "--model", model, "--layer", "all"]) == 0
    assert f"3      {layers[3]['accuracy']:.2%}" in capsys.readouterr().out
    both = ["--model", model, "--name", "low", "--layer", "1", "--model", model, "--name", "high", "--layer", "-1"]
    assert main(["evaluate", data, *both, "--json"]) == 0
    compared = json.loads(capsys.readouterr().out)
    assert [compared["first"], compared["second"]] == [layers[1] | {"model": "low"}, layers[3] | {"model": "high"}]
    for layer in "12":
        more = ["--layer", layer, "--name", "me/mine", "--output-folder", str(tmp_path / "out")]
        assert main(["mteb", "run", "-m", model, "--dataset", data, *more]) == 0
        (file,) = tmp_path.glob(f"out/results/me__mine/*/experiments/layer_{layer}/{tasks[0].metadata.name}.json")
        stored = json.loads(file.read_text())["scores"]["test"][0]
        assert stored["layer"] == int(layer) and figures(stored) == close_to(layers[int(layer)])
    (loaded,) = mteb.ResultCache(tmp_path / "out").load_results(experiment_kwargs={"layer": 2})
    assert loaded.task_results[0].scores["test"][0]["layer"] == 2
    (tmp_path / "words.txt").write_text("\n".join(WORDS))
    more = ["--words", str(tmp_path / "words.txt"), "--out", str(tmp_path / "layer.npz")]
    assert main(["vectors", "--language", "eng", "--encoder", model, "--layer", "1", *more]) == 0
    saved = read_vectors(tmp_path / "layer.npz")
    assert saved.from_encoder and figures(evaluate(TOY, saved)) == close_to(layers[1])


def test_what_cannot_be_scored_is_named(tiny):
    bare = load_tiny("bert", tiny["bert"])
    bare.config.name_or_path = ""
    for model, options, message in [
        (tiny["bert"], {"layer": 4}, "layers 0 .* to 3"),
        (tiny["bert"], {"pooling": "sum"}, "choose from mean"),
        (embed, {"layer": "all"}, "only in a Hugging Face model"),
        ("char-ngrams", {"pooling": "max"}, "only in a Hugging Face model"),
        ((WORDS, embed(WORDS)), {"layer": 1}, "only in a Hugging Face model"),
        (bare, {}, r"give \(model, tokenizer\)"),
        (lambda texts: np.ones(8), {}, "a row for each"),
        (lambda texts: {"data": []}, {}, "gave a dict"),
        (embed, {"name": ""}, "cannot name a result"),
    ]:
        with pytest.raises(InputError, match=message):
            evaluate(TOY, model, **options)
    with pytest.raises(InputError, match="one layer for each model"):
        compare(TOY, tiny["bert"], tiny["gpt2"], layer="all")


def test_an_encoder_is_known_as_a_witness_by_words_that_its_task_lacks():
    fillers = [word for word in WORDS if word.startswith("sun")]
    witnessed = replace(TOY, info=witness_record([Vectors(fillers, embed(fillers), word_source="a list")]))
    assert evaluate(witnessed, embed, "contrast").witness
    assert not evaluate(witnessed, "char-ngrams", "contrast").witness


def test_a_jittering_api_is_sent_each_word_of_a_language_once(tasks, tmp_path):
    other = host.tasks(save_toy(tmp_path / "other", endings=["ing"], language="deu"))
    client, mixed = Client(), [tasks[-1], other[0], tasks[0], tasks[1]]
    results = run(host.as_model(client), mixed)
    assert [result["method"] for result in results] == [task.method for task in mixed]
    assert len(client.sent) <= len(WORDS) + len(toy_dataset(["ing"]).vocabulary) + 2 * 16


def test_a_cached_quantizer_is_calibrated_on_all_words(encoder, tasks, tmp_path):
    def quantized():
        return CompressionWrapper(mteb.SentenceTransformerEncoderWrapper(encoder))

    expected = WORDS, quantized()._quantize_embeddings(encoder.encode(WORDS, convert_to_tensor=True))
    cached = CachedEmbeddingWrapper(quantized(), tmp_path / "vectors")
    evaluate(TOY, cached, "contrast")  # whose own calibration must not be taken from the cache
    assert_scores_as(cached, expected, tasks[:2])
    assert figures(run(cached, tasks[::-1])[-1]) == close_to(evaluate(TOY, expected))


class Contextual(SentenceTransformer):
    """Takes the mean of its context off each vector."""

    def encode(self, texts, dataset_embeddings=None, prompt=None, **kwargs):
        rows = super().encode([str(text) for text in texts], **kwargs)
        return rows if dataset_embeddings is None else rows - dataset_embeddings.mean(0).numpy()


def test_a_cde_model_takes_its_context_from_all_words(tiny, tasks):
    inner = Contextual(str(tiny["bert"]), local_files_only=True)
    model = CDEWrapper.__new__(CDEWrapper)  # its own __init__ reads the size of the context from the Hub
    mteb.SentenceTransformerEncoderWrapper.__init__(model, inner)
    model.max_sentences = 20
    context = np.random.default_rng(42).choice(WORDS, 20, replace=False)
    expected = WORDS, inner.encode(WORDS) - inner.encode(context).mean(0)
    evaluate(TOY, model, "contrast")
    assert_scores_as(model, expected, tasks[:2])


def test_a_list_of_devices_starts_one_pool(encoder, tasks, monkeypatch):
    events = Counter()
    start, stop = SentenceTransformer.start_multi_process_pool, SentenceTransformer.stop_multi_process_pool
    monkeypatch.setattr(SentenceTransformer, "start_multi_process_pool", lambda *a: events.update("+") or start(*a))
    monkeypatch.setattr(SentenceTransformer, "stop_multi_process_pool", lambda _, p: events.update("-") or stop(p))
    pooled = run(encoder, tasks[::-1], encode_kwargs={"device": ["cpu"]})
    assert events == {"+": 1, "-": 1}
    assert [figures(own) for own in pooled] == [close_to(own) for own in run(encoder, tasks[::-1])]


def train(model):
    torch.nn.init.normal_(model[0].auto_model.embeddings.word_embeddings.weight)


@pytest.mark.parametrize("wrap", [lambda model: model, host.as_model, mteb.SentenceTransformerEncoderWrapper])
def test_trained_weights_are_filed_apart_from_their_base_model(encoder, tasks, tmp_path, wrap):
    encoder.model_card_data.base_model, encoder.model_card_data.base_model_revision = "me/base", "1"
    model, cache, expected = wrap(encoder), mteb.ResultCache(tmp_path / "cache"), []
    for _ in range(2):
        train(encoder)
        expected.append(evaluate(TOY, (WORDS, encoder.encode(WORDS))))
        assert figures(run(model, tasks[:1], cache)[0]) == close_to(expected[-1])
    names = [path.name for path in (tmp_path / "cache/results").iterdir()]
    assert len(names) == 2 and all(name.startswith("local__base@") for name in names)
    assert evaluate(TOY, encoder).model.replace("/", "__") in names


def test_checkpoints_in_folders_of_one_name_are_two_models(encoder, tasks, tmp_path):
    cache = mteb.ResultCache(tmp_path / "cache")
    for folder in (tmp_path / "run1/final", tmp_path / "run2/final"):
        train(encoder)
        encoder.save(str(folder), create_model_card=False)
        assert figures(run(host.as_model(folder), tasks[:1], cache)[0]) == close_to(evaluate(TOY, encoder))
    assert cache.load_results(tasks=tasks[:1]).to_dataframe().filter(like="/").shape == (1, 2)
    assert not any(str(tmp_path) in path.read_text() for path in cache.cache_path.rglob("model_meta.json"))


def test_a_wrapped_folder_is_not_named_by_its_path(tiny, tasks):
    model = mteb.SentenceTransformerEncoderWrapper(str(tiny["bert"]), local_files_only=True)
    assert run(model, tasks[:1])[0]["model"].startswith("local/bert@")


def test_a_listed_model_that_met_a_trainer_is_filed_apart(encoder, tasks):
    model = mteb.SentenceTransformerEncoderWrapper(encoder)
    model.mteb_model_meta = mteb.get_model_meta("sentence-transformers/all-MiniLM-L6-v2")
    assert run(model, tasks[:1])[0]["model"] == model.mteb_model_meta.name
    encoder.model_card_data.all_hyperparameters = {"num_train_epochs": 1}
    assert run(model, tasks[:1])[0]["model"].startswith("local/")


def test_the_other_models_of_the_libraries(tiny, tasks):
    folder = str(tiny["bert"])
    assert_scores_as(pipeline("feature-extraction", folder), by_hand("bert", folder, WORDS), tasks[:1])
    splade = SparseEncoder(folder, local_files_only=True)
    assert_scores_as(splade, (WORDS, splade.encode(WORDS).to_dense()), tasks[:1])
    with pytest.raises(InputError, match="CrossEncoder, which gives no vector"):
        evaluate(TOY, CrossEncoder(folder, local_files_only=True))


def test_two_models_of_one_name_are_told_apart_in_a_comparison():
    compared = compare(TOY, (WORDS, embed(WORDS)), (WORDS, embed(WORDS[::-1])))
    assert (compared.first.model, compared.second.model) == ("vectors (first)", "vectors (second)")


def test_a_function_is_never_given_another_ones_result(tasks, tmp_path):
    cache = mteb.ResultCache(tmp_path / "cache")
    for name in ("me/api", None):
        assert run(host.as_model(lambda texts: embed(texts), name), tasks[:1], cache)[0]["accuracy"] > 0
        assert run(host.as_model(lambda texts: np.ones((len(texts), 4)), name), tasks[:1], cache)[0]["accuracy"] == 0
    assert cache.load_results(tasks=tasks[:1]).to_dataframe().filter(like="/").shape == (1, 3)


def test_other_tasks_keep_their_model_and_their_place(encoder, tasks, tmp_path):
    from datasets import Dataset

    encoder.model_card_data.base_model, encoder.model_card_data.base_model_revision = "me/base", "1"
    sts = mteb.get_task("STS12")
    rows = {"sentence1": WORDS[:5], "sentence2": WORDS[5:10], "score": [0.0, 1, 2, 3, 4]}
    sts.dataset, sts.data_loaded = {"test": Dataset.from_dict(rows)}, True
    results = run(encoder, iter([tasks[0], sts, tasks[1]]), mteb.ResultCache(tmp_path / "cache"))
    assert [result.get("method") for result in results] == ["add", None, "centroid"]
    assert [path.stem for path in tmp_path.glob("cache/results/me__base/1/[A-Z]*")] == ["STS12"]


def test_what_we_replace_in_mteb_pickles():
    assert all(pickle.loads(pickle.dumps(function)) is function for function in (mteb.get_model, mteb.evaluate))


def test_word_vectors_are_no_encoder():
    with pytest.raises(InputError, match="--vectors"):
        word_encoder(Vectors(WORDS, embed(WORDS)))
