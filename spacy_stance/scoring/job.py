"""Score an input into a run's record, carrying on from whatever that holds."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from spacy_stance.checking.learn import refit
from spacy_stance.pipeline.predictor import ModelChoice, Progress, no_progress
from spacy_stance.reasons.codebook import GivenCodebook
from spacy_stance.reasons.counting import count_reasons
from spacy_stance.run import counts, intake
from spacy_stance.run.closed import add_ticks
from spacy_stance.run.database import Record
from spacy_stance.run.folder import MANIFEST
from spacy_stance.run.labels import CODING, STANCES_TASK, Labels
from spacy_stance.run.manifest import Manifest, saved_manifest
from spacy_stance.run.questions import Asking, Question, questions_of, text_questions
from spacy_stance.run.reasons import save_codebook
from spacy_stance.run.scores import retake_scores, take_scores
from spacy_stance.run.sentences import SentenceStore
from spacy_stance.scoring import guard
from spacy_stance.scoring.cascade import Cascade
from spacy_stance.scoring.inputs import Plan, RunInput
from spacy_stance.scoring.partial import preview
from spacy_stance.scoring.steps import Done, Models, Step, Students, pending_steps, pending_texts
from spacy_stance.scoring.teaching import Lesson, due_for_lesson, saved_audits
from spacy_stance.scoring.wording import check_wordings
from spacy_stance.tables.export.writing import write_json
from spacy_stance.tables.plan.lines import TEXT_KINDS

log = logging.getLogger(__name__)


@dataclass
class Analysis:
    """What was asked of one `analyze`."""

    given: RunInput
    choice: ModelChoice
    models: Models
    codebook: GivenCodebook | None = None
    progress: Progress = no_progress
    find_reasons: bool = False
    title: str | None = None
    masking: bool | None = None
    overwrite: bool = False
    reworded: bool = False
    # The registered names of others than the default ones.
    finder: str | None = None
    matcher: str | None = None
    # What does the steps, if not `models` in this process.
    workers: Callable[[Iterable[Step]], Iterator[Done]] | None = None

    def run(self, record: Record, report_partly: Callable[[Record], None]) -> None:
        """Leave the record complete. Its exports are the caller's to write."""
        manifest, models = self._take_input(record), self.models
        _save(record, manifest)
        is_auto = self.given.has_stances and isinstance(models.predictor, Cascade)
        due = due_for_lesson(record) if is_auto else []
        if due:
            preview(record, due[0], models.predictor)
            report_partly(record)
        reader = models.reader if models.with_reasons and questions_of(record) else None
        store = SentenceStore(record, models.reader.fingerprint) if reader or due else None
        texts = left = pending_texts(record, store if reader else None)
        # Counting the reasons is the last part of the same work.
        later = _counting_work(record, self.given.has_stances) if reader else 0

        def tell(done: float) -> None:
            self.progress(int(done), texts + later)

        tell(0)
        students: Students = {}
        if due and store:
            students = self._teach(record, due, store, lambda done: tell(min(done, texts)))
            left = pending_texts(record, store if reader else None)
        if is_auto:
            manifest["audits"] = saved_audits(record)
        report_at = 0
        for done in self._score(record, store, students) if left else ():
            tell(texts - left + done)
            # Doubling keeps the cost of the partial reports small.
            if report_at <= done < left and self.given.has_stances:
                report_partly(record)
                report_at = 2 * done
        self._settle_stances(record, manifest)
        if reader:
            count_reasons(
                record, reader, questions_of(record), lambda n, of: tell(texts + later * n // of)
            )
        manifest["statuses"] = {name: own.rows for name, own in counts.statuses(record).items()}
        _save(record, {**manifest, "complete": True})

    def _teach(
        self,
        record: Record,
        due: list[Question],
        store: SentenceStore,
        tell: Callable[[float], None],
    ) -> Students:
        students, answers = {}, record.value("SELECT COUNT(*) FROM answers")
        share, done = record.value("SELECT COUNT(DISTINCT text) FROM answers") / answers, 0.0

        def do(step: Step) -> None:
            nonlocal done
            self.models.do(step).save(record, store)
            # A text with several questions is only partly done.
            done += share * step.texts
            tell(done)

        for question in due:
            if student := Lesson(record, question, store, do).teach():
                students[question.target, question.proposal] = student
        with record.changing(is_shown=False):
            retake_scores(record)
        return students

    def _score(
        self, record: Record, store: SentenceStore | None, students: Students
    ) -> Iterator[int]:
        """Do the pending steps, and give the number of texts so far as each is saved."""
        steps, done = pending_steps(record, store, students), 0
        for step in self.workers(steps) if self.workers else map(self.models.do, steps):
            step.save(record, store)
            done += step.texts
            yield done

    def _settle_stances(self, record: Record, manifest: Manifest) -> None:
        with record.changing():
            take_scores(record)
        refit(record)
        if self.given.has_stances:
            manifest["wording_checks"] = check_wordings(record, self.models.predictor)
            self.models.drop_predictor()

    def _take_input(self, record: Record) -> Manifest:
        manifest, before = self.given.manifest(self.choice), saved_manifest(record)
        kept = None if self.overwrite else before
        if kept:
            guard.check_same_settings(record, kept, manifest, self.reworded)
        manifest["models"] = self.models.predictor.fingerprints if self.given.has_stances else {}
        if kept:
            guard.check_same_models(record, kept, manifest)
        manifest["title"] = self.title or (before["title"] if before else None)
        manifest["masking"] = (
            (not before or before["masking"]) if self.masking is None else self.masking
        )
        trained_on = self.choice.trained_on()
        with record.changing():
            labelled = _labelled_questions(record)
            with guard.only_growing(record, bool(kept), bool(self.given.plan)):
                intake.clear(record)
                ask = Asking(record, manifest, self.reworded)
                self._ask_plan(record, ask)
                intake.add_rows(record, self.given.rows, ask, trained_on)
            ask.carry_over()
            manifest["near_copies"] = intake.mark_campaigns(record)
            intake.add_up(record, trained_on)
            take_scores(record)
            for question in text_questions(record) if self.find_reasons else ():
                save_codebook(record, question, None, "--find-reasons")
            record.keep("finder", self.finder)
            record.keep("matcher", self.matcher)
            if self.codebook:
                self.codebook.save(record)
            record.keep("manifest", manifest)
        if labelled & set(ask.changed):
            log.warning(
                "The proposal or question has changed, so the labels that were given under the "
                "earlier one are kept but not used. If it was only reworded, repeat this command "
                "with --reworded. If not, --find-reasons also replaces its reasons."
            )
        return manifest

    def _ask_plan(self, record: Record, ask: Asking) -> None:
        """In the plan's order."""
        plan = self.given.plan or Plan([], [], {})
        closed = {question.columns[0]: question for question in plan.closed}
        for line in plan.lines:
            if line.kind in TEXT_KINDS:
                ask(line.question)
            elif own := closed.get(line.column):
                add_ticks(record, ask.closed(own.question, own.is_several), own)


def _counting_work(record: Record, has_stances: bool) -> int:
    """In texts that take as long to read, roughly. Without stances, a text takes far less."""
    answers, questions = record.value("SELECT COUNT(*) FROM answers"), len(questions_of(record))
    return answers // 20 + 100 * questions if has_stances else answers // 5 + 1500 * questions


def _labelled_questions(record: Record) -> set[str]:
    keys = [
        key
        for task in (STANCES_TASK, CODING)
        for key in Labels(record, task).votes | Labels(record, task).corrections
    ]
    query = "SELECT identity FROM answers JOIN questions AS q ON q.id = asked WHERE key = ?"
    return {record.value(query, key) for key in keys}


def _save(record: Record, manifest: Manifest) -> None:
    with record.changing():
        record.keep("manifest", manifest)
    write_json(record.folder / MANIFEST, manifest)
