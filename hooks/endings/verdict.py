"""Judge the closing sentences in the light of the whole message, the prompt and the turn's work."""

from agent_board.hooks.endings.markdown import Block
from agent_board.hooks.endings.sentences import Sentence, lead_in, read_sentences

BLOCKING, OFFER, QUESTION, NONE = "blocking", "offer", "question", "none"

# An agent asks at the end: in its last few lines, not counting lists and code.
CLOSING_LINES = 6
# A report of work, or of a halt, counts most within this many sentences of an end.
NEAR = 6
# This many reports of finished work count wherever they stand.
MANY_REPORTS = 3


class Ending:
    def __init__(self, sentences: list[Sentence], prompt: str, edited: bool | None) -> None:
        self._sentences = sentences
        self._prompt = prompt
        self._edited = edited
        self._state: tuple[bool, bool] | None = None
        self._inquired: bool | None = None
        lines = sorted({s.place for s in sentences if s.block.kind != "item"})
        start = lines[-CLOSING_LINES] if len(lines) > CLOSING_LINES else 0
        self._closing = [s for s in sentences if s.place >= start]
        for sentence in self._closing:
            if not sentence.has_mark and sentence.block.kind != "item":
                sentence.is_question = sentence.says("unmarked_question")

    def verdict(self) -> tuple[str, list[Sentence]]:
        """The kind of ending, and the sentences that make it so."""
        kinds = list(map(self._judge, range(len(self._closing))))
        for kind in (BLOCKING, OFFER, QUESTION):
            asks = [s for s, found in zip(self._closing, kinds, strict=True) if found == kind]
            if asks:
                questions = [ask for ask in asks if ask.is_question]
                return kind, questions or asks
        if asks := self._unspoken_wait():
            return BLOCKING, asks
        last = [s for s in self._sentences[-1:] if s.is_question]
        return QUESTION if last else NONE, last

    def _unspoken_wait(self) -> list[Sentence]:
        """Unfinished work that turns to the person waits for them, however that is worded."""
        last = [s for s in self._sentences[-3:] if not s.says("releases")]
        turning = [s for s in last if s.says("addresses", "resumes")]
        obstacles = [s for s in last if s.says("speaker") and s.says("hindered")]
        if not (turning or obstacles) or self._progress()[0] or self._only_inquired():
            return []
        is_held = any(s.says("halted", "hindered") for s in self._sentences[-NEAR:])
        is_held |= any(s.says("failed") and s.says("speaker") for s in last)
        return (turning or obstacles) if is_held else []

    def _progress(self) -> tuple[bool, bool]:
        """Whether work was done in this turn, and whether the message reports a halt."""
        if self._state is None:
            told = [s for s in self._sentences if not s.is_question]
            near = [s for s in told if s.block.kind != "item" or len(told) <= NEAR][-NEAR:]
            reports = [n for n, s in enumerate(near) if s.says("finished", "changed")]
            done = self._edited or self._reports_work(told, near)
            since = near[reports[-1] :] if reports else near
            halted = any(s.says("halted") for s in near) or any(
                (s.says("hindered") and not (done and s.says("checking")))
                or (not (done or reports) and s.says("failed") and not self._only_inquired())
                for s in since
            )
            self._state = done, halted
        return self._state

    def _reports_work(self, told: list[Sentence], near: list[Sentence]) -> bool:
        """Commits, deployments and a subagent's edits are work too, though no file was edited."""
        if self._edited is None:
            reported = any(s.says("finished", "changed") for s in told[:NEAR] + near)
        else:
            reported = any(s.says("finished") for s in told[:2] + near)
        return reported or sum(s.says("finished") for s in told) >= MANY_REPORTS

    def _only_inquired(self) -> bool:
        """Whether the person asked to be told something, and not for a change."""
        if self._inquired is None:
            prompt = Block("prose", " ".join(self._prompt.split()))
            asked = read_sentences([prompt], self._sentences[-1].usual_language)
            ends = asked[:2] + asked[2:][-1:]
            inquires = any(s.has_mark or s.says("inquires") for s in ends)
            self._inquired = inquires and not any(s.says("commissions") for s in ends)
        return self._inquired

    def _judge(self, index: int) -> str:
        sentence = self._closing[index]
        if not sentence.is_question:
            return self._judge_statement(index)
        if self._is_listed_content(sentence) or self._is_rhetorical(index):
            return NONE
        if sentence.answers:
            return BLOCKING
        return self._judge_question(index)

    def _judge_statement(self, index: int) -> str:
        sentence = self._closing[index]
        says = sentence.says
        if sentence.block.kind == "item" and index < len(self._closing) - NEAR:
            return NONE
        if not says("waits", "approval", "requests", "invites", "offers", "instructs"):
            return NONE
        if says("releases") or self._is_listed_content(sentence):
            return NONE
        done, halted = self._progress()
        is_settled = done and not halted
        if says("approval") and not says("extra"):
            return BLOCKING
        if says("waits"):
            return OFFER if is_settled and self._is_aside(index) else BLOCKING
        if says("offers", "conditional"):
            if not says("offers", "requests", "invites", "resumes"):
                return NONE
            if says("goes_on", "mends") and says("speaker"):
                return BLOCKING if self._needs_consent(index) else OFFER
            return BLOCKING if halted and not done and not self._is_aside(index) else OFFER
        if says("requests"):
            return OFFER if is_settled and self._is_aside(index) else BLOCKING
        resumes = any(
            s.says("resumes") and not s.says("conditional") for s in self._closing[index:][:2]
        )
        if says("invites"):
            is_courtesy = says("checks_in") or self._is_aside(index)
            return OFFER if (is_settled and not resumes) or is_courtesy else BLOCKING
        # An instruction is advice on using the result, unless the agent's work hangs on it.
        is_last = sentence.block.kind == "prose" and index >= len(self._closing) - 3
        if is_last and (resumes or halted) and not self._only_inquired():
            return BLOCKING
        return NONE

    def _judge_question(self, index: int) -> str:
        sentence = self._closing[index]
        says = sentence.says
        done, halted = self._progress()
        if says("reviews"):
            return BLOCKING
        if says("checks_in"):
            return BLOCKING if halted and not done and not says("next") else OFFER
        if says("proposes", "volunteers") and not says("open_question"):
            return BLOCKING if self._needs_consent(index) else OFFER
        if not says("open_question", "interrogative", "alternative", "addresses", "speaker"):
            return BLOCKING if halted else QUESTION
        if not halted and (done or self._only_inquired()) and self._is_aside(index):
            return OFFER
        return BLOCKING

    def _needs_consent(self, index: int) -> bool:
        """Whether the work that a question proposes is the task itself, and not an addition."""
        sentence = self._closing[index]
        says = sentence.says
        done, halted = self._progress()
        # Without the prompt, nothing shows that a change was asked for.
        is_owed = bool(self._prompt) and not done and not self._only_inquired()
        if says("extra") and not is_owed:
            return halted and not done
        if halted or says("risky"):
            return True
        is_choice = says("alternative") and not says("declines", "informs")
        if is_choice and any(s.says("alternatives") for s in lead_in(sentence, self._sentences)):
            return not self._is_aside(index)
        if done:
            if says("wraps_up", "declines", "optional"):
                return False
            if says("continues") and sentence.is_question:
                return True
            if says("proposes"):
                is_decision = says("goes_on") or is_choice or self._is_weighed(index)
            else:
                is_decision = self._edited is False and (says("goes_on") or is_choice)
            return is_decision and not self._is_aside(index)
        if self._only_inquired():
            return (says("proposes", "goes_on") or is_choice) and not self._is_aside(index)
        if says("proposes", "goes_on") or is_choice or sentence.text.endswith((":", "：")):
            return True
        return is_owed and not says("wraps_up", "informs")

    def _is_weighed(self, index: int) -> bool:
        """A recommendation after "Should I ...?" shows that it is a real decision."""
        return any(s.says("awaits_answer") for s in self._closing[index + 1 :])

    def _is_aside(self, index: int) -> bool:
        """Whether it, or what leads up to it, speaks of optional or later work."""
        sentence = self._closing[index]
        near = [s for s in self._closing if s.place == sentence.place]
        # Only the words that introduce a list: the paragraph above is about something else.
        near += [s for s in lead_in(sentence, self._sentences) if s.text.endswith((":", "："))]
        near += [s for s in self._closing[:index] if s.block.kind == "heading"][-1:]
        if any(s.says("optional", "next") for s in near):
            return True
        before = [s for s in self._closing[:index] if s.block.kind != "item"][-2:]
        return any(
            s.says("checks_in", "volunteers") if s.is_question else s.says("offers") for s in before
        )

    def _is_listed_content(self, sentence: Sentence) -> bool:
        """Whether it is part of something that the agent wrote or found, such as a FAQ."""
        if sentence.block.kind != "item":
            return False
        lead = lead_in(sentence, self._sentences)[-1:]
        if any(s.says("content") for s in lead):
            return True
        if any(s.says("own_questions") for s in lead):
            return False
        done, halted = self._progress()
        return done and not halted and not sentence.says("proposes", "volunteers", "approval")

    def _is_rhetorical(self, index: int) -> bool:
        sentence, *later = self._closing[index:]
        says = sentence.says
        if not later or later[0].says("awaits_answer") or (says("volunteers") and says("speaker")):
            return False
        is_personal = says("speaker", "addresses", "volunteers", "reviews") and not says("explains")
        if later[0].says("answers") and not later[0].is_question:
            return not is_personal
        if is_personal:
            return False
        if sentence.block.kind == "item":
            lead = lead_in(sentence, self._sentences)
            return says("explains") and not any(s.says("own_questions") for s in lead)
        if says("explains", "releases"):
            return True
        done, halted = self._progress()
        if halted or later[0].is_question or says("deliberates"):
            return False
        if sentence.place == later[-1].place:
            return any(s.says("finished", "changed") for s in later)
        return done or sentence.block.kind == "heading"
