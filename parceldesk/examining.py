"""Put labelled notes to the readers and then to the configured models, and mark them all."""

from concurrent.futures import ThreadPoolExecutor

from agents.machine import Agents
from evaluation.exam.marking import Marked, mark
from evaluation.exam.questions import Question, chosen, questions_from
from evaluation.exam.results import Results, results_of
from parceldesk import ParceldeskError
from parceldesk.console.progress import progress_bar
from parceldesk.evaluating import Files, rehearse
from parceldesk.models import agents_to_examine, check_models
from parceldesk.settings import Settings


def examine(files: Files, settings: Settings, notes: int) -> Results:
    agents = agents_to_examine(settings)
    if agents is None:
        raise ParceldeskError("The exam needs a model. Set PARCELDESK_MODEL, and OPENAI_API_KEY or OPENAI_BASE_URL.")
    rows, labels, source = rehearse(files, _without_models(settings), db=None)
    questions = chosen(questions_from(rows, labels, settings.policy), notes)
    if not questions:
        raise ParceldeskError(f"{files.labels} labels no exception that a model would be asked about.")
    if fault := check_models(settings):
        raise ParceldeskError(fault)
    marks = _marks(agents, questions, settings.models.model_concurrency)
    return results_of(marks, source, settings.models.names, settings.policy.fingerprint)


def _without_models(settings: Settings) -> Settings:
    none = settings.models.model_copy(update={"model": None, "critic_model": None})
    return settings.model_copy(update={"models": none})


def _marks(agents: Agents, questions: list[Question], at_once: int) -> list[Marked]:
    marks: list[Marked] = []
    pool = ThreadPoolExecutor(at_once)
    try:
        with progress_bar("Examining") as progress:
            answers = pool.map(agents, [question.brief for question in questions])
            for question, advice in zip(questions, answers, strict=True):
                marks.append(mark(question, advice))
                progress(len(marks), len(questions))
    finally:
        pool.shutdown(cancel_futures=True)  # so that Ctrl+C does not wait for every note
    return marks
