"""The dataset card. Words and names come from users, so they are escaped to stay text."""

import jinja2
import yaml

from mteb_morph_analogy.dataset import task_names
from mteb_morph_analogy.dataset.kinds import kinds_in
from mteb_morph_analogy.dataset.manifest import table_file
from mteb_morph_analogy.dataset.model import Dataset
from mteb_morph_analogy.languages import language
from mteb_morph_analogy.text.markup import markdown_text


def render_card(dataset: Dataset) -> str:
    """The README.md of a dataset whose `info` is its manifest."""
    info = dataset.info
    name = language(info["language"]).name
    header = {
        "pretty_name": f"MorphAnalogy {name}",
        "language": [info["language"]],
        "license": info.get("license", "unknown"),
        "annotations_creators": ["machine-generated"],
        "task_categories": ["feature-extraction"],
        "tags": ["mteb", "morphology", "word-analogy"],
        "configs": [
            {"config_name": config, "data_files": [{"split": "test", "path": table_file(config)}]}
            for config in info["configs"]
        ],
    }
    header["configs"][0]["default"] = True
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        finalize=markdown_text,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["percent"] = lambda share: "" if share is None else f"{share:.1%}"
    environment.filters["grouped"] = "{:,}".format
    naming = task_names.bundled_name if "task_version" in info else task_names.hashed_name
    body = environment.get_template("card.md.jinja").render(
        dataset=dataset,
        info=info,
        language=name,
        tasks={kind.method: naming(kind, info) for kind in kinds_in(info)},
        audited={section["name"]: section for section in info.get("audit", {}).get("sections", ())},
    )
    return f"---\n{yaml.safe_dump(header, allow_unicode=True, sort_keys=False)}---\n\n{body}"
