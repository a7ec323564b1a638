import json
import re

import mteb
import numpy as np
import pytest
import torch
from gensim.models import KeyedVectors
from host_toys import naive_accuracy, run, save_toy, toy_dataset, toy_vector
from mteb.models import CompressionWrapper, ModelMeta
from mteb.models.abs_encoder import AbsEncoder
from mteb.models.model_implementations import MODEL_REGISTRY
from scipy import sparse

from mteb_morph_analogy import host
from mteb_morph_analogy.cli import main
from mteb_morph_analogy.dataset import manifest
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.evaluation import evaluate
from mteb_morph_analogy.generation import encode_vectors
from mteb_morph_analogy.host import catalog
from mteb_morph_analogy.host.encoding import load_encoder
from mteb_morph_analogy.host.wide import narrowed
from mteb_morph_analogy.models import word_encoder
from mteb_morph_analogy.vectors.formats import write_vectors
from mteb_morph_analogy.vectors.model import Vectors

TOY = toy_dataset()
METHODS = ("add", "centroid", "contrast")


class Toy(AbsEncoder):
    def __init__(self, vector=toy_vector, convert=lambda matrix: matrix):
        self.vector, self.convert = vector, convert
        self.mteb_model_meta = ModelMeta.create_empty()
        self.calls = []

    def encode(self, inputs, *, task_metadata, **kwargs):
        self.task, self.kwargs = task_metadata, kwargs
        self.calls.append([text for batch in inputs for text in batch["text"]])
        return self.convert(np.array([self.vector(word) for word in self.calls[-1]]))


@pytest.fixture
def tasks(tmp_path):
    return host.tasks(save_toy(tmp_path / "toy"))


def accuracy(model, tasks, **options):
    return run(model, tasks[:1], **options)[0]["main_score"]


def saved(folder):
    found = (path for path in folder.rglob("*.json") if path.name != "model_meta.json")
    return {path.stem: json.loads(path.read_text())["scores"]["test"][0] for path in found}


def test_tasks_score_as_a_plain_loop_and_as_evaluate(tasks):
    scores = run(Toy(), tasks)
    assert 0.1 < scores[0]["main_score"] == naive_accuracy(TOY, toy_vector) < 0.9
    for method, own in zip(METHODS, scores, strict=True):
        assert evaluate(TOY, Toy(), method).to_dict().items() <= own.items()


def test_a_constant_model_scores_nothing(tasks):
    assert [own["main_score"] for own in run(Toy(lambda word: np.ones(4)), tasks)] == [0, 0, 0.25]


@pytest.mark.parametrize("order", [1, -1])
def test_a_datasets_tasks_encode_each_word_once(tasks, order):
    model = Toy()
    scores = run(model, tasks[::order])[::order]
    sent = [word for call in model.calls for word in call]
    assert set(sent) == set(TOY.vocabulary) and len(model.calls) == len(tasks)
    assert len(sent) <= len(TOY.vocabulary) + 16 * (len(tasks) - 1)  # a few tell whether the kept vectors hold
    assert scores[0]["main_score"] == naive_accuracy(TOY, toy_vector)


def test_a_contrast_task_alone_encodes_only_its_words(tasks):
    model = Toy()
    run(model, tasks[2:])
    needed = {word for q in TOY.contrasts for pair in (q.shown, *q.options) for word in pair[:2]}
    assert {word for call in model.calls for word in call} == needed


def test_a_model_trained_between_evaluations_is_encoded_again(tasks):
    model = Toy()
    before = accuracy(model, tasks)
    model.vector = lambda word: toy_vector(word, "trained")
    assert before != accuracy(model, tasks) == naive_accuracy(TOY, model.vector)


def test_training_that_changes_one_word_is_noticed(tasks):
    table = torch.nn.Embedding.from_pretrained(torch.tensor(np.array([toy_vector(w) for w in TOY.vocabulary])))
    model = Toy(lambda word: table.weight[TOY.vocabulary.index(word)].numpy())
    model.model = table
    before = accuracy(model, tasks)
    table.weight[1] *= -1
    assert before != accuracy(model, tasks) == naive_accuracy(TOY, model.vector)


def test_a_prompt_for_one_task_is_not_used_for_another(tasks):
    model = Toy(lambda word: toy_vector(word, model.task.name))
    expected = evaluate(TOY, Toy(lambda word: toy_vector(word, tasks[1].metadata.name)), "centroid")
    assert run(model, tasks)[1]["pairing_consistency"] == expected.pairing_consistency
    assert model.get_instruction(model.task, None) == "Represent the word."


def test_unnamed_models_do_not_share_results_but_named_ones_are_cached(tasks, tmp_path):
    cache = mteb.ResultCache(tmp_path / "cache")
    assert accuracy(Toy(), tasks, cache=cache) > 0 == accuracy(Toy(lambda word: np.ones(4)), tasks, cache=cache)
    models = [Toy(), Toy()]
    for model in models:
        model.mteb_model_meta = ModelMeta.create_empty(overwrites={"name": "me/toy", "revision": "1"})
        run(model, tasks, cache)
    assert models[0].calls and not models[1].calls
    assert len(cache.load_results(["me/toy"], tasks).to_dataframe()) == 3


def test_regenerated_data_gets_its_own_score(tmp_path):
    model, cache, scores = Toy(), mteb.ResultCache(tmp_path / "cache"), set()
    model.mteb_model_meta = ModelMeta.create_empty(overwrites={"name": "me/toy", "revision": "1"})
    for endings in (["s"], ["ing"]):
        scores.add(found := accuracy(model, host.tasks(save_toy(tmp_path / "toy", endings=endings)), cache=cache))
        assert found == naive_accuracy(toy_dataset(endings), toy_vector)
    assert len(scores) == 2


@pytest.mark.parametrize(
    ("convert", "meant"),
    [
        (
            lambda m: torch.tensor(m, requires_grad=True).bfloat16(),
            lambda v: torch.tensor(v).bfloat16().double().numpy(),
        ),
        (lambda m: (m * 15).astype(np.int8), lambda v: np.trunc(v * 15)),
        (lambda m: list(torch.tensor(m)), lambda v: v),
        (lambda m: torch.tensor(m).to_sparse(), lambda v: v),
        (sparse.csr_array, lambda v: v),
    ],
)
def test_every_kind_of_output_becomes_float32(convert, meant):
    rows = word_encoder(Toy(convert=convert)).encode_words(TOY.vocabulary)
    assert rows.dtype == np.float32
    np.testing.assert_allclose(rows, [meant(toy_vector(word)) for word in TOY.vocabulary], rtol=1e-6)


def test_packed_bits_are_unpacked(tasks):
    from sentence_transformers import quantize_embeddings

    packed = Toy(convert=lambda matrix: quantize_embeddings(matrix, "binary"))
    signs = Toy(convert=np.sign)
    assert run(packed, tasks, encode_kwargs={"precision": "binary"}) == run(signs, tasks)


@pytest.mark.filterwarnings("ignore:Estimating quantization")
def test_a_quantizing_model_is_calibrated_on_all_words_at_once(tasks, monkeypatch):
    monkeypatch.setattr("mteb_morph_analogy.host.encoding._WORDS_PER_CALL", 1)
    inner = Toy()
    run(CompressionWrapper(inner), tasks[::-1])
    assert TOY.vocabulary in inner.calls


def spread(word):
    """A sparse vector, in which every word also uses columns of its own."""
    vector = np.zeros(30_000)
    vector[:16] = toy_vector(word)
    vector[100 + 400 * TOY.vocabulary.index(word) :][:400] = 0.01 * len(word)
    return vector


def test_a_sparse_model_is_scored_exactly_without_a_dense_matrix(tasks):
    assert 0 < run(Toy(spread), tasks[::-1])[2]["main_score"] == naive_accuracy(TOY, spread)
    assert sparse.issparse(word_encoder(Toy(spread)).rows(TOY.vocabulary))


def test_evaluate_narrows_a_sparse_model_to_the_asked_words(monkeypatch):
    room = 4 * len(TOY.vocabulary) * (3 * 8 + 1)  # a column for each word of the questions, and one more
    monkeypatch.setattr("mteb_morph_analogy.host.wide._MAX_BYTES", room)
    assert evaluate(TOY, Toy(spread)).accuracy == naive_accuracy(TOY, spread)


def test_narrowing_keeps_lengths_and_the_asked_words_products():
    full = sparse.random_array((40, 500), density=0.05, rng=0, dtype=np.float32).toarray()
    full[1], full[2] = full[0], 0
    words = [f"w{i}" for i in range(40)]
    rows = narrowed(sparse.csr_array(full), words, [word.upper() for word in words[:6]])
    assert rows.shape[1] <= 7
    np.testing.assert_allclose(rows[:6] @ rows.T, full[:6] @ full.T, atol=1e-5)
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), np.linalg.norm(full, axis=1), atol=1e-5)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Toy(convert=lambda matrix: matrix[1:]), "a row for each"),
        (Toy(lambda word: np.ones(20_000)), "the limit is 16,384"),
        (object(), "gives no vector"),
        ("./no/such/model", "cannot load the model './no/such/model'"),
    ],
)
def test_an_unusable_model_gets_one_line(model, message):
    with pytest.raises(InputError, match=message) as caught:
        word_encoder(model).encode_words(["a", "b"])
    assert "\n" not in str(caught.value)


def test_predictions_are_saved_under_the_last_models_name(tasks, tmp_path):
    run(Toy(), tasks[:1], prediction_folder=tmp_path)
    scores = run(mteb.get_model("morph-analogy/char-ngrams"), tasks[:1], prediction_folder=tmp_path)[0]
    stored = json.loads((tmp_path / tasks[0].prediction_file_name).read_text())
    assert stored["mteb_model_meta"]["model_name"] == "morph-analogy/char-ngrams"
    answers = stored["default"]["test"]
    right = [answers[s.name][i] == s.pairs[q[1]].target for s in TOY.sections for i, q in enumerate(s.questions())]
    assert sum(right) == scores["correct"] == evaluate(TOY, "morph-analogy/char-ngrams").correct > 0


def toy_vectors(salt=""):
    """In capitals, and without one word."""
    words = TOY.vocabulary[1:]
    return Vectors([word.upper() for word in words], np.array([toy_vector(word, salt) for word in words]), "mine")


def test_vectors_run_under_their_own_name_and_hash(tasks, tmp_path):
    keyed = KeyedVectors(16)
    keyed.add_vectors(toy_vectors().words, toy_vectors().matrix)
    expected = [evaluate(TOY, toy_vectors(), method).accuracy for method in METHODS]
    for source in (toy_vectors(), keyed):
        assert [own["main_score"] for own in run(host.as_model(source), tasks)] == expected
    metas = [host.as_model(toy_vectors(salt), "me/words").mteb_model_meta for salt in ("", "", "other")]
    assert metas[0].name == "me/words" and metas[0].revision == metas[1].revision != metas[2].revision


def test_the_command_runs_a_rewritten_vector_file_anew(tasks, tmp_path):
    file = tmp_path / "mine.vec"
    for salt in ("", "other"):
        write_vectors(toy_vectors(salt), file, overwrite=True)
        words = ["run", "-m", file, "--dataset", tmp_path / "toy", "--output-folder", tmp_path / "out"]
        assert main(["mteb", *map(str, words)]) == 0
        revision = host.as_model(file).mteb_model_meta.revision
        folder = tmp_path / f"out/results/local__mine.vec@{revision[:8]}" / revision
        assert saved(folder)[tasks[0].metadata.name]["correct"] == evaluate(TOY, file).correct
    table = mteb.ResultCache(tmp_path / "out").load_results(tasks=tasks).to_dataframe()
    assert len([column for column in table if column.startswith("local/mine.vec@")]) == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-m", "morph-analogy/char-ngrams", "-t", "MorphAnalogyXyz"], "'MorphAnalogyXyz' not found"),
        (["-m", "./no/such/model", "-t", "STS12"], "cannot load the model"),
        (["-m", "x", "--dataset", "./missing.txt"], "no file or folder"),
        (["-m", "x", "--dataset", "eng", "-b", "MorphAnalogy(v1)"], "two commands"),
    ],
)
def test_the_command_refuses_in_one_line(words, message, capsys):
    assert main(["mteb", "run", *words]) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]


def test_files_become_tasks(tmp_path):
    pairs = TOY.sections[0].pairs
    files = {
        "analogies.txt": ": s\n" + "".join(f"{p[0]} {p[1]} {q[0]} {q[1]}\n" for p in pairs for q in pairs if p != q),
        "ratings.tsv": "word1\tword2\tscore\n"
        + "".join(f"{pair[0]}\t{pair[1]}\t{i}.5\n" for i, pair in enumerate(pairs)),
        "synonyms.jsonl": json.dumps({"item": "jump", "candidate_answers": ["cook", "jumps"], "label": 1}),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
        candidates = TOY.vocabulary if name == "analogies.txt" else None
        for model, direct in ((Toy(), Toy()), (host.as_model(toy_vectors()), toy_vectors())):
            task = host.tasks(tmp_path / name, candidates)[0]
            task.metadata._validate_metadata()
            expected = evaluate(tmp_path / name, direct, candidates=candidates).to_dict()
            assert run(model, [task])[0]["main_score"] == expected[task.metadata.main_score] != 0
            assert task.metadata.n_samples == {"test": expected["questions"]}
    lists = (None, TOY.vocabulary, TOY.vocabulary[1:])
    assert len({host.tasks(tmp_path / "analogies.txt", words)[0].metadata.name for words in lists}) == 3
    with pytest.raises(InputError, match="--candidates"):
        run(Toy(), host.tasks(tmp_path / "analogies.txt"))


@pytest.mark.parametrize("code", manifest.bundled_languages())
def test_the_shipped_tasks_pass_the_hosts_checks(code):
    for task in host.tasks(code):
        assert mteb.get_task(task.metadata.name).languages == [code]
        task.metadata._validate_metadata()
        assert task.metadata.is_filled() and task.metadata.license != "not specified"


def test_filters_do_not_find_our_tasks(tasks):
    assert not [task for task in mteb.get_tasks(languages=["eng"]) if isinstance(task, catalog.WordTask)]


@pytest.fixture(scope="module")
def e5():
    return load_encoder("intfloat/e5-small-v2@main")


@pytest.fixture
def listed(monkeypatch):
    """Lists a model in mteb at the revision "pinned", which cannot be fetched. Gives the revisions asked for."""
    asked = []

    def loader(name, revision, **kwargs):
        asked.append(revision)
        if revision not in ("main", "v2"):
            raise OSError("404")
        return Toy()

    monkeypatch.setattr(mteb, "SentenceTransformerEncoderWrapper", loader)
    for name, kwargs in (("me/plain", {}), ("me/coded", {"trust_remote_code": True})):
        fields = {"name": name, "revision": "pinned", "loader": loader, "loader_kwargs": kwargs}
        monkeypatch.setitem(MODEL_REGISTRY, name, ModelMeta.create_empty().model_copy(update=fields))
    return asked


def test_a_named_revision_is_loaded_and_shown(listed):
    assert load_encoder("me/plain@v2").name == "me/plain"
    witnessed = toy_dataset(witnesses=["me/plain"])
    result = evaluate(witnessed, "me/plain@v2")
    assert (listed, result.model, result.witness) == (["v2", "v2"], "me/plain@v2", True)


def test_a_witness_is_loaded_from_its_main_branch(listed, tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(TOY.vocabulary))
    assert encode_vectors("me/plain", "eng", tmp_path / "words.txt").name == "me/plain"
    assert listed == ["main"]


def test_a_missing_listed_revision_gives_way_to_main_but_never_silently(listed, caplog):
    assert evaluate(TOY, "me/plain").model == "me/plain@main"
    assert listed == ["pinned", "main"] and "main branch" in caplog.text


@pytest.mark.parametrize(("name", "tried"), [("me/coded", "pinned"), ("me/plain@v1", "v1")])
def test_remote_code_and_named_revisions_never_give_way(listed, name, tried):
    with pytest.raises(InputError, match=f"write {name.partition('@')[0]}@main"):
        load_encoder(name, latest=True)
    assert listed == [tried]


@pytest.mark.download
def test_a_branch_is_recorded_as_its_commit(e5):
    assert re.fullmatch("[0-9a-f]{40}", e5.model.mteb_model_meta.revision)


@pytest.mark.download
def test_evaluate_equals_mteb_run_for_a_model_with_prompts(e5, tasks, tmp_path):
    folders = ["--dataset", str(tmp_path / "toy"), "--output-folder", str(tmp_path / "out")]
    assert main(["mteb", "run", "-m", e5.name, "--model-revision", "main", *folders]) == 0
    scores = saved(tmp_path / "out")
    for method, task in zip(METHODS, tasks, strict=True):
        expected = evaluate(TOY, e5, method)
        assert scores[task.metadata.name]["correct"] == expected.correct
        assert scores[task.metadata.name].get("offset_concentration") == pytest.approx(
            expected.offset_concentration, abs=1e-5
        )


@pytest.mark.download
def test_batches_of_equal_token_count_change_no_vector(e5, tasks, monkeypatch):
    from datasets import Dataset

    loader = torch.utils.data.DataLoader(Dataset.from_dict({"text": TOY.vocabulary}), batch_size=32)
    sts = mteb.get_task("STS12").metadata
    plain = e5.model.encode(loader, task_metadata=sts, hf_split="test", hf_subset="default")
    masks, forward = [], e5.model.model.forward
    monkeypatch.setattr(e5.model.model, "forward", lambda x, **k: masks.append(x["attention_mask"]) or forward(x, **k))
    np.testing.assert_allclose(e5.encode_words(TOY.vocabulary), plain, atol=1e-5)
    assert all(mask.all() for mask in masks) and max(map(len, masks)) > 5
    masks.clear()
    run(e5.model, tasks[:1], encode_kwargs={"batch_size": 5})
    assert max(map(len, masks)) == 5
