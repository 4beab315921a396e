"""How an agent words an ending in English."""

# Word lists stay split strings: as literals they would take a line a word.
# ruff: noqa: SIM905

from agent_board.hooks.endings.cues import Cue, Language
from agent_board.hooks.endings.verbs import has_imperative, reports_change

_REWRITES = [
    pair.split(">")
    for pair in (
        "’>'|can't>cannot|can not >cannot |won't>will not|n't> not|'ll> will|'d> would|'m> am"
        "|'re> are|'ve> have|let's>let us|'s> is| - > ^ | -- > ^ |,> ^ |;> ^ |: > ^ |—> ^ |–> ^ "
        "|(> ^ |)> ^ |. > |? > |! > |*> | just > | simply > | still > | really > | actually > "
        "| kindly > please | okay > ok |let me know>tell me| lmk > tell me | ping me > tell me "
        "| give me a shout > tell me | am unable to > cannot | am not able to > cannot "
        "|will not be able to>cannot| was not able to > could not | was unable to > could not "
        "|would you like>do you want|you would like>you want| go-ahead > approval "
        "| green light > approval | sign-off > approval | thumbs up > approval "
        "| i am going to > i will | i will need > i need | i would need > i need "
        "| i only need > i need | i do need > i need | i also need > i need "
        "| you will need > you need | you will have to > you need to "
    ).split("|")
]


def _normalise(text: str) -> str:
    words = f" ^ {text.lower().strip('*_').rstrip('.!?:)')} $ "
    for old, new in _REWRITES:
        words = words.replace(old, new)
    return f" {' '.join(words.split())} "


def _cue(*rules: str) -> Cue:
    return Cue(*rules, space=" ")


def _instructs(words: str) -> bool:
    return _TELLS_TO_ACT(words) or has_imperative(words.split())


def _done(words: str) -> bool:
    return _FINISHED(words) or reports_change(words.split())


def _inline_choices(text: str) -> list[str]:
    from agent_board.hooks.endings.inline_choices import english_choices

    return english_choices(text, english)


ENGLISH = english = Language()
english.normalise = _normalise
english.inline_choices = _inline_choices

_GO_ON = (
    "continue|proceed|go on|go further|any further|get further|move forward|move on|make progress"
)
_YOUR_WORD = (
    "your approval|your confirmation|your decision|your answer|your answers|your input|your reply"
    "|your ok|your call|your permission|your choice|your response|your help|your direction"
    "|your guidance|your instructions|your go|your explicit|your word|your pick|your signal"
)
_TELLS_TO_ACT = _cue(
    "please|you need|you have to|you must|you would need|someone|an admin|by you|on your side"
    "|on your end|only you|if you can|if you could|once you|after you|as soon as you|when you have"
    " ! please note"
)

english.waits = _cue(
    "i cannot|we cannot|^ cannot|^ unable to|nothing more i can|nothing else i can|as far as i can"
    f" * {_GO_ON}|until|unless you|without you|without your|without it|without that|without them"
    "|without knowing|without one|without access|without more|myself|for you $ ! verify|test|tests",
    "^ without it|^ without that|^ without them|^ without one|^ until then * i",
    "i|i have|i am|i will * paused here|stopped here|stopping here|stop here|pausing here"
    "|stopped there|stopped short|stopped before|paused before|paused there ! done|complete"
    "|finished|out of scope",
    "i am not|i will not * until you|unless you confirm|unless you approve",
    "until i know|until i get|until we know|^ before going|^ before proceeding|^ before continuing"
    "|^ before i go|^ before i proceed|^ before i continue|^ before i can",
    "i will continue|i will resume|i will carry on|i will proceed|i will pick up"
    " * has been|have been|is been|you ! finished|completed|ci|build|if you",
    "only if you|only with your|only once you|only on your|decision is yours|choice is yours"
    "|decision is left|decision remains|it is yours $|it is yours ^ ! it only|runs only",
    "not|rather not * i should|for me to|want to * decide|pick|choose|guess|assume",
    "someone|somebody|you * needs to decide|has to decide|need to decide|need to choose"
    "|need to pick",
    "i will leave|i am leaving|i leave * to you $|with you $|for you to decide ! commit|merge|push",
    "^ to continue|^ to proceed * you|please|choose|pick|select|provide|confirm|tell me",
    "on hold until|needs a human|requires a human|need a human|whichever you|whatever you decide"
    "|not my decision|not my call|not mine to|then ask me|and ask me ! if you",
    "i am blocked|^ blocked on|^ blocked until|^ blocked by|^ blocked ^|i am stuck|we are blocked"
    "|^ standing by|over to you|^ your decision $|^ your choice $|your call $|until you confirm"
    "|until you say|until you approve|until you decide|until you tell|until i hear|wait for you"
    "|waiting for you|waiting on you|i need you to|^ need you to|i will hold|^ holding off"
    "|i will wait $|i am holding|i would like you to|i want you to|whenever you are $"
    "|ready when you are|unblock me|all i need|what i need|i need to know|yours to make"
    "|decision for you|question for you",
    "i will wait|i am waiting|^ waiting|^ awaiting|^ holding|paused|pausing|i will pause"
    "|stopping here|stop here * you|your|approval|confirmation|decision|instructions"
    " ! to finish|to complete",
    f"need|needs|require|requires|pending|await|awaiting|i want|i would like"
    f" * {_YOUR_WORD}|from you",
    "i need|^ need|i require|i am missing ! need to|if i need|everything i need",
    "i will not|i am not going to|i do not want to|i would rather not|not comfortable"
    "|i did not want to * without your|approval|confirmation|until you|from you|without asking"
    "|without checking",
    "once you|after you|as soon as you|when you have|once i have|once i know|once confirmed"
    "|once approved|with your approval|on your approval * i will|i can|we can|tell me"
    " ! if you want|if you like|if anything|tell me if",
    "i will|i can|ready to * once you|as soon as you|after you|when you confirm|when you say"
    "|when you give|once i have|once i know|on your go ! if you want|if you like",
    "before i|before going|before proceeding|before continuing"
    " * i need|please|tell me|i want to|i would like to",
    "i need|i want to|i would like to|approval * before i|before going|before proceeding",
    "you * before i can",
    "has to|have to|must|needs to|need to|only * by you|come from you|you can decide|you can do",
    "if you can|if you could|if you share|if you send|if you paste|if you give me|if you tell me"
    "|if you point me|if you provide * i can|i will ! also",
)
english.requests = _cue(
    "^ tell me|and tell me|then tell me|please tell me|so tell me|or tell me|you tell me"
    "|^ send me|and send me|then send me|^ give me|and give me|please give|^ point me|^ show me"
    "|please confirm|^ confirm and|^ confirm which|^ confirm whether|^ confirm $|please provide"
    "|please share|please send|please paste|please choose|please pick|please select|please clarify"
    "|please specify|please advise|please approve|please reply|please answer|please decide"
    "|please resend|^ reply|and reply|then reply|^ respond with|^ pick one|^ choose one"
    "|and report back|^ report back|^ say §|^ say go|^ say yes|^ say which|and say|then say"
    "|^ decision needed|^ input needed|get back to me|then come back|would help to know",
    "^ paste|^ share|^ send|^ post|^ drop|^ attach|and paste|and share|and send|then paste"
    " * here|the output|the result|me|back|what",
    "^ confirm|^ pick|^ choose|^ select|^ approve|^ say|^ type|^ enter|^ answer * to proceed"
    "|to continue|to confirm",
)
english.pleads = _cue(
    "^ please ! please note|please see|please ignore|please keep",
    "an admin|someone|somebody|an owner|a maintainer * needs to|has to|must|will need to",
)
english.instructs = _instructs
english.resumes = _cue(
    "i will resume|i will continue|i will carry on|i will retry",
    "and i will|and i can|then i will|then i can|so i can|so that i can|and we can|then we can"
    "|before i|^ i will|^ i can then|after that i|from there|and we will ! i will report|leave"
    "|waiting for it",
    "once|after that|afterwards|with that|when that|when it|as soon as * i will|i can",
    "i will|i can * once|after that|afterwards|as soon as",
)
english.conditional = _cue(
    "if|when you are ready for|when you want|feel free|whenever|anytime|any time|in case"
    "|should you|otherwise ! if you can|if you could|if so|if you paste|if you send|if you share"
    "|if you give|if you tell"
)
english.approval = _cue(
    "if * looks good|look good|looks right|sounds good|sounds right|you approve|you agree|is ok"
    "|you confirm|are ok|works for you|are happy|are good|is fine|acceptable * i will|i can",
    "i will|want me to|i should|i can * proceed|start|begin|go ahead|continue|get started",
    "before i",
)
english.offers = _cue(
    "i can also|i could also|happy to|glad to|on request|say the word|say so|^ ask if|tell me if"
    "|i can do that|^ ask and|^ shout if|tell me when you want|tell me when you no",
    "if you want|if you like|if you prefer|if useful|if helpful|if it is useful|if that helps"
    "|if it helps|if you would rather|if needed|if you need|if it would help|if you would prefer"
    " * i can|i could|i will",
    "i can|i could * tell me $|up to you|for you|if you|if useful|if helpful|if that|if it"
    "|if needed|next $|too|as well",
)
english.suggests = _cue(
    "i can|i could|glad to|happy to ! i could not|so i can|and i can|then i can"
)
english.speaker = _cue("i|me|my")
english.addresses = _cue("you|your|yourself")
english.access = _cue(
    "key|token|password|credentials|credential|secret|permission|permissions|access|login|account"
    "|sudo|admin|approval|sandbox"
)
english.releases = _cue(
    "nothing you need|no action|nothing needed|nothing is needed|do not need|no need"
    "|not need your|no longer needs|no longer waits|no longer asks|no longer requires"
    "|no longer blocked|not blocked|nothing else needed|nothing from you|not waiting"
    "|nothing further|anything from you|nothing needs|i will report back"
)
english.narrates = _cue(
    "now asks|now prompts|now waits|it asks|it prompts|it waits|will ask|will prompt|asks you"
    "|prompts you|it will wait|you asked|that said please|that says|titled|entitled|now says"
    "|now reads|now shows|now requires|now needs"
)

english.unmarked_question = _cue(
    "^ do you want me to|^ shall i|^ should i|^ could you|^ can you|^ which do you|^ want me to"
    "|^ which one do you|^ how do you want|^ what do you want|^ do you want $"
    "|^ would you|^ do you|^ did you|^ are you|^ may i"
)
english.inverted = _cue(
    "which|what|how|where|who * do you|should|would you|is this|is it|did you|are you",
    "^ is it|^ is this|^ is that|^ is there|^ does this|^ does that|^ ok to|^ can i|^ am i",
)
english.interrogative = _cue(
    "^ which|^ what|^ how|^ where|^ who|^ when|^ why|^ is|^ are|^ do|^ does|^ did|^ can|^ could"
    "|^ should|^ shall|^ would|^ will|^ want|^ ok|so which|so what|so how|so where|should i"
)
english.proposes = _cue("shall i|should i|shall we|should we")
english.volunteers = _cue(
    "want me to|need me to|like me to|for me to|^ want|do you want|do you need a|do you need an"
    "|do you need the|do you also want|interested|would it help|be worth|thoughts on|be useful"
    "|be helpful|^ worth|^ need"
)
english.checks_in = _cue(
    "anything else|something else i|any other questions|any questions|does that help|that answer"
    "|does this help|make sense $|what is next|what next|how can i help|what can i help"
    "|anything more|anything you|how does it look|how does that look|how is that"
    "|any other changes|any other tweaks|unclear $|had in mind|what you wanted|if any"
    " ! before i submit|before i send|before i start|before i begin|before i apply",
    "what * next $|work on",
)
english.extra = _cue("also|too|as well|while i am|follow-up|any of these|any of those|the same")
english.goes_on = _cue(
    f"{_GO_ON}|go ahead|carry on|keep going|move on|start|begin|get started|want that $"
    "|want this $|want to do that|first $|go with|implement this|implement it|apply it|apply this"
    "|apply the|apply these|make that change|make this change|make the change|make these changes"
)
english.risky = _cue("production|prod|anyway|force-push|force push|overwrite|again|instead|bypass")
english.wraps_up = _cue("commit|open a pr|open the pr|create a pr|pull request|write up")
english.alternative = _cue("or")
english.declines = _cue(
    "or * leave it|leave them|leave that|leave things|enough|not $|as is|yourself|stop here"
    "|is that all|good|fine|call it|review first|look first"
)
english.open_question = _cue("^ which|^ what|^ how|^ where|^ who|^ when|^ in which|^ for which")
english.deliberates = _cue("we|should|shall|which|ok|prefer|intended|intentional|proceed|or")
english.explains = _cue(
    "^ why|so why|but why|what changed|what did i|what happens if|what if|what happened"
    "|what went wrong|what was|what caused|how does|how did|what does|the culprit|the fix $"
    "|the cause|the result|the catch|^ result $|root cause|the reason|the problem $|so what"
    "|what about|how bad|what is going on ! you|your|should"
)
english.answers = _cue(
    "^ it did|^ it does|^ and no|^ because|^ yes|^ no ^|^ no $|^ nope"
    "|^ not quite|turns out|turned out|^ short answer|^ mostly|^ not $|^ only|^ about"
    "|^ probably not|^ not at all|the answer is"
)
english.awaits_answer = _cue(
    "^ if so|^ if not|^ if yes|^ if it|^ if you|^ otherwise|^ or|i would|i recommend|i lean"
    "|my recommendation|i need|i cannot|^ once|depends|^ reply|^ yes or no|i suggest"
)

_FINISHED = _cue(
    "successfully|done|fixed|finished|complete|completed|implemented|added|updated|removed"
    "|renamed|pass|passes|passed|passing|green|now|merged|pushed|committed|deployed|created|wrote"
    "|rewrote|refactored|resolved|works|ready to merge|ready to use|migrated|replaced|upgraded"
    "|bumped|moved|is in|are in|in place|clean|converted|switched|deleted|reverted|written"
    "|generated|succeeded|succeeds|is live|is up|is gone|that is everything|swapped|extracted"
    "|installed|saved|all set|took|built|applied|ran|renewed|exported|went from"
)
english.done = _done
english.negates = _cue("not|nothing|cannot|never|none|until|once|would|will|before|after|if")
english.halted = _cue(
    "stopped here|stopped before|stopped at|stopped short|i have stopped|i paused|i have paused"
    "|i held off|not started|ask first|here is the plan|here is my plan|^ plan $|^ proposed"
    "|i propose|my plan|no changes yet|not applied|limit of what i can|untouched in the meantime"
    "|^ blocker $|^ blocked $|have in mind",
    "before i ! changed|started|made|touched|did|began|wrap up|forget",
    "i have not|nothing|no files|no code * changed anything|changed any|touched anything|made any"
    "|changed yet|written yet|modified yet|deployed yet|applied yet|run yet|applied it|started",
)
english.hindered = _cue(
    "i cannot|i am not sure|^ not sure|not certain|i am unsure|i do not want to|i do not have"
    "|i do not know which|i do not know what|have not sent|i am not allowed|i lack"
    "|i am not permitted|i have no way|i have no access|not comfortable|will overwrite"
    "|would overwrite|will delete|would delete|will be lost|would be lost|irreversible"
    "|cannot be undone|destructive|cannot be taken back|not reversible|permanently|no backup"
    "|ambiguous|is blocked|is blocking|has expired|was rejected|was denied|push failed"
    "|deploy failed|merge failed|upload failed|has diverged ! find any|see any|reproduce|promise"
    "|guarantee|rule out|from the diff"
)
english.checking = _cue("test|tests|tested|verify|check|suite|e2e|mocks|ci|lint|linter")
english.failed = _cue(
    "cannot|could not|unable|fails|failed|failing|denied|rejected|refuses|refused|expired|missing"
    "|not running|not installed|not set|not found|do not see|no access|read-only|locked"
    "|unauthorized|401|403|not have|is empty|not exist|unreachable|is down|placeholder|not logged"
    "|not available|lacks|not come through|is not in|are not in|invalid|is full|disabled|unclear"
    "|not been|times out|timed out ! find any|down by|down to|down from|not run it"
    "|not run the tests|not run tests|not verify|not test"
)
english.optional = _cue(
    "optional|optionally|not blocking|non-blocking|no rush|not urgent|harmless|unrelated"
    "|out of scope|follow-up|follow-ups|either way|curiosity|nice to have|i can also|i could also"
    "|by the way|if you want|either $|any of these|if any|if you have|feedback|how it goes"
    "|what you think"
)

english.own_questions = _cue(
    "question|questions|clarify|clarification|confirm|decide|decision|decisions|need|know|unclear"
    "|before i|input|tell me"
)
english.content = _cue(
    "faq|entries|survey|questionnaire|template|quiz|checklist|headings|asks|prompts|interview"
    "|flashcards|test cases|examples|sample|covers|answers|ask yourself|to try it|to use it|usage"
    "|to test|to verify|to reproduce|todo|todos|recorded|documented|queries|strings|copy|messages"
    "|wording ! before i|i need|for you $"
)
english.choices = _cue(
    "options|choices|approaches|alternatives|ways|either|candidates|paths|directions"
    "|possibilities|follow-ups|possible|i can|i could|one of|could mean|want me to $|should i $"
    "|do you want $|want to $|next steps"
)
english.steps = _cue(
    "plan|steps|tried|did|done|changes|changed|summary|so far|checked|found|findings|assumptions"
    "|results|notes|status|verification|ruled out"
)
english.picks = _cue(
    "which|pick|choose|any of|either|prefer|preference|option|one of|your call|number|select"
    "|decision|decide|what should|how should|how do you want|what do you want|want me to $"
    "|want to $|should i $|1 or|a or b|or 2|or 3|or c|where should|who should"
)
