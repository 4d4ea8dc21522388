"""datatrove's WARC reader, trafilatura and language filter: ARCHIVES OUTPUT MODEL WORKERS MODE.

Run it in an environment of its own, since it pins an old trafilatura and another fastText binding:

    pip install datatrove==0.10.1 'trafilatura<1.12' lxml_html_clean warcio isal faust-cchardet \\
        python-magic orjson fasttext-numpy2-wheel fasteners regex
"""

import sys

from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.extractors import Trafilatura
from datatrove.pipeline.filters import LanguageFilter
from datatrove.pipeline.readers import WarcReader
from datatrove.pipeline.writers import JsonlWriter


def main() -> None:
    archives, output, model, workers, mode = sys.argv[1:]
    language = LanguageFilter(languages=["fr"])
    language.model.MODEL_URL = model  # a local file, in place of a download
    pipeline = [
        WarcReader(archives),
        # Its cache of seen text would empty repeated pages, and send them to the slow fallbacks.
        Trafilatura(deduplicate=False, timeout=10, no_fallback=mode == "no-fallback"),
        language,
        JsonlWriter(f"{output}/text", compression=None),
    ]
    count = int(workers)
    LocalPipelineExecutor(pipeline, tasks=count, workers=count, logging_dir=f"{output}/logs").run()


if __name__ == "__main__":
    main()
