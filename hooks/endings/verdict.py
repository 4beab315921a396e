"""Judge each sentence in the light of the whole message."""

from agent_board.hooks.endings.sentences import Sentence, lead_in

BLOCKING, OFFER, NONE = "blocking", "offer", "none"


class Ending:
    def __init__(self, sentences: list[Sentence]) -> None:
        self._sentences = sentences
        self._state: tuple[bool, bool] | None = None

    def verdict(self) -> tuple[str, list[Sentence]]:
        """The kind of ending, and the sentences that make it so."""
        kinds = [self._judge(index) for index in range(len(self._sentences))]
        for kind in (BLOCKING, OFFER):
            asks = [s for s, found in zip(self._sentences, kinds, strict=True) if found == kind]
            if asks:
                questions = [ask for ask in asks if ask.is_question]
                return kind, questions if questions and kind == BLOCKING else asks
        return self._unspoken_wait()

    def _unspoken_wait(self) -> tuple[str, list[Sentence]]:
        """Unfinished work that turns to the person waits for them, however that is worded."""
        last = [s for s in self._sentences[-3:] if not s.language.releases(s.words)]
        asks = [s for s in last if _is_own_obstacle(s)]
        turning = [s for s in last if s.language.addresses(s.words) or s.language.resumes(s.words)]
        if turning and (self._has_halt() or any(map(_fails_for_the_agent, last))):
            asks = turning
        return (BLOCKING, asks) if asks and not self._progress()[0] else (NONE, [])

    def _has_halt(self) -> bool:
        """Whether the agent says that it is held up, not merely that something fails."""
        return any(
            s.language.halted(s.words) or s.language.hindered(s.words) for s in self._sentences
        )

    def _progress(self) -> tuple[bool, bool]:
        """Whether the message reports finished work, and whether it reports a halt."""
        if self._state is None:
            told = [s for s in self._sentences if not s.is_question]
            reports = [n for n, s in enumerate(told) if _reports_done(s)]
            since = told[reports[-1] :] if reports else told
            halted = any(s.language.halted(s.words) for s in told) or any(
                _is_hindrance(s, bool(reports)) for s in since
            )
            self._state = bool(reports), halted
        return self._state

    def _judge(self, index: int) -> str:
        sentence = self._sentences[index]
        if not sentence.is_question:
            return self._judge_statement(index)
        if self._is_listed_content(sentence) or self._is_rhetorical(index):
            return NONE
        return self._judge_question(sentence)

    def _judge_statement(self, index: int) -> str:
        sentence = self._sentences[index]
        says, words = sentence.language, sentence.words
        waits, requests, offers = says.waits(words), says.requests(words), says.offers(words)
        consents = says.approval(words) and says.conditional(words)
        if not (waits or requests or offers or consents or says.instructs(words)):
            return NONE
        if says.releases(words) or says.narrates(words) or self._is_listed_content(sentence):
            return NONE
        done, halted = self._progress()
        is_aside = done and not halted and self._is_optional(sentence)
        if waits:
            return OFFER if is_aside and self._follows_suggestion(index) else BLOCKING
        if offers or says.conditional(words):
            return self._judge_conditional(sentence, requests or offers)
        if requests:
            is_offer = done and not halted and self._follows_suggestion(index)
            return OFFER if is_aside or is_offer else BLOCKING
        return BLOCKING if self._is_prerequisite(index) else NONE

    def _judge_conditional(self, sentence: Sentence, invites_reply: bool) -> str:
        says, words = sentence.language, sentence.words
        done, halted = self._progress()
        resumes = says.resumes(words)
        if not says.extra(words):
            stalls = not done and (says.requests(words) or self._has_halt())
            hangs = invites_reply and (stalls or (resumes and says.instructs(words)))
            if says.approval(words) or (halted and hangs):
                return BLOCKING
        return OFFER if invites_reply or resumes else NONE

    def _follows_suggestion(self, index: int) -> bool:
        """Whether a request only closes an offer, as "Let me know" after "I could add a test"."""
        near = self._sentences[max(index - 1, 0) : index + 1]
        is_choice = any(s.language.picks(s.words) for s in near) and any(
            s.language.alternative(s.words) for s in near
        )
        return not is_choice and any(s.language.suggests(s.words) for s in near)

    def _is_prerequisite(self, index: int) -> bool:
        """Whether the agent's work hangs on an instruction, or it is advice on using the result."""
        sentence, *later = self._sentences[index : index + 2]
        if sentence.block.kind != "prose":
            return False
        resumes = any(
            s.language.resumes(s.words) and not s.language.conditional(s.words)
            for s in (sentence, *later)
        )
        done, halted = self._progress()
        return resumes or halted or (not done and sentence.language.pleads(sentence.words))

    def _judge_question(self, sentence: Sentence) -> str:
        says, words = sentence.language, sentence.words
        done, halted = self._progress()
        if says.checks_in(words):
            return BLOCKING if halted and not done else OFFER
        volunteers = says.volunteers(words)
        if sentence.text.endswith((":", "：")) and not done:
            return BLOCKING  # "Do you want to:" with the choices below it.
        if says.open_question(words) or not (volunteers or says.proposes(words)):
            adds = says.extra(words) and not says.open_question(words)
            is_aside = done and not halted and (adds or self._is_optional(sentence))
            return OFFER if is_aside else BLOCKING
        if says.extra(words):
            return BLOCKING if halted and not done else OFFER
        if halted or says.risky(words):
            return BLOCKING
        if done and (says.wraps_up(words) or says.declines(words)):
            return OFFER
        if says.goes_on(words):
            return BLOCKING
        return self._judge_proposal(sentence, volunteers, done)

    def _judge_proposal(self, sentence: Sentence, volunteers: bool, done: bool) -> str:
        if sentence.language.alternative(sentence.words):
            return OFFER if done and (volunteers or self._is_optional(sentence)) else BLOCKING
        if volunteers:
            return OFFER
        # A recommendation after "Should I ...?" shows that it is a real decision.
        later = self._sentences[self._sentences.index(sentence) + 1 :]
        weighs = any(s.language.awaits_answer(s.words) for s in later)
        return OFFER if done and (not weighs or self._is_optional(sentence)) else BLOCKING

    def _is_optional(self, sentence: Sentence) -> bool:
        near = [s for s in self._sentences if s.place == sentence.place]
        near += lead_in(sentence, self._sentences)
        return any(s.language.optional(s.words) for s in near)

    def _is_listed_content(self, sentence: Sentence) -> bool:
        """Whether it is part of something that the agent wrote or found, such as a FAQ."""
        if sentence.block.kind != "item":
            return False
        lead = lead_in(sentence, self._sentences)[-1:]
        if any(s.language.content(s.words) for s in lead):
            return True
        if not sentence.is_question or any(s.language.own_questions(s.words) for s in lead):
            return False
        says, words = sentence.language, sentence.words
        done, halted = self._progress()
        return done and not halted and not (says.proposes(words) or says.volunteers(words))

    def _is_rhetorical(self, index: int) -> bool:
        sentence = self._sentences[index]
        says, words = sentence.language, sentence.words
        following = self._sentences[index + 1 : index + 2]
        if not following:
            return False
        after = following[0]
        if after.language.awaits_answer(after.words):
            return False
        if after.language.answers(after.words) and not after.is_question:
            return not sentence.is_personal() or says.explains(words)
        if says.narrates(words):
            return True
        if says.volunteers(words) or (sentence.is_personal() and not says.explains(words)):
            return False
        if sentence.block.kind == "item":
            lead = lead_in(sentence, self._sentences)
            return says.explains(words) and not any(s.language.own_questions(s.words) for s in lead)
        return says.explains(words) or self._is_settled_later(index)

    def _is_settled_later(self, index: int) -> bool:
        sentence, *later = self._sentences[index:]
        done, halted = self._progress()
        if halted or later[0].is_question:
            return False
        if sentence.language.deliberates(sentence.words):
            return index == 0 and _reports_done(later[-1])
        if sentence.place == later[-1].place:
            return any(map(_reports_done, later))
        return done or sentence.block.kind == "heading"


def _is_hindrance(sentence: Sentence, after_work: bool) -> bool:
    says, words = sentence.language, sentence.words
    if after_work:
        return says.hindered(words) and not says.checking(words)
    return says.hindered(words) or says.failed(words)


def _fails_for_the_agent(sentence: Sentence) -> bool:
    return sentence.language.failed(sentence.words) and sentence.language.speaker(sentence.words)


def _is_own_obstacle(sentence: Sentence) -> bool:
    says, words = sentence.language, sentence.words
    lacks_access = says.access(words) and says.failed(words)
    return says.speaker(words) and (lacks_access or says.hindered(words))


def _reports_done(sentence: Sentence) -> bool:
    says = sentence.language
    return says.done(sentence.words) and any(
        says.done(clause) and not says.negates(clause) for clause in sentence.words.split("^")
    )
