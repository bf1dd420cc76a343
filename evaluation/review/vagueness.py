"""Terms that two dispatchers would apply differently."""

import re
from collections.abc import Iterator

from evaluation.review.findings import Finding, Grade, Kind
from evaluation.review.parsing import Parsed
from evaluation.review.sentences import Sentence
from playbook.documents.wording import words

_WHEN = words(
    r"as (?:soon|quickly|early|fast) as (?:is )?(?:\w+ly )?"
    r"(?:possible|practic*|convenient|feasible|(?:you|we|they) (?:\w+ly )?can)",
    "asap|promptly|timely|in (?:due course|good time|short order)|(?:a|some|little|short|good|long) while|some time",
    "before (?:too )?long",
    "(?:without|no) (?:undue|unnecessary|unreasonable|much) delay|(?:earliest|first|next) (?:convenien*|opportunity)",
    "(?:when|if|as) (?:time|workload|capacity|resources) (?:allows?|permits?)|when convenient|at some point|too long",
    "soon enough",
    "(?:extended|prolonged|lengthy|short|brief|suitable|sensible|decent|fair) "
    "(?:period|time|interval|wait|spell|stretch|window)",
    "(?:appropriate|adequate|suitable|sufficient) (?:length|amount|period) of time"
    "|when(?:ever)? (?:you|they|we|he|she) can(?=[.,;])",
    "(?:a few|several|a couple of|a number of|some) (?:more )?(?:business |working )?"
    "(?:minutes|hours|days|weeks|times|attempts|tries)",
    "from time to time|convenient (?:moment|point)|now and (?:then|again)|every so often|sooner rather than later",
    "without dawdling|a long time|expeditious*|in the near future|for ages"
    "|when (?:\\w+ ){1,3}(?:has|have|finds?) (?:the )?time",
    "long enough|for a bit|(?:fairly|pretty|reasonably) (?:quick|soon)*"
    "|(?:gets?|has|have) a (?:chance|moment|minute|(?:spare|free|quiet) (?:moment|minute|hour|spell))",
)
_HOW_MUCH = words(
    "(?:un)?reasonabl*",
    "(?:as|where|when|if|whatever|whenever) (?:is |seems |deemed )?"
    "(?:appropriate|warranted|sensible|practic*|feasible)",
    "(?:appropriate|suitable|adequate|sufficient|generous|modest|fair|token|sensible) (?:\\w+ )?"
    "(?:action|steps?|measures?|amount|credit|compensation|gesture|efforts?|care|number|sum)",
    "(?:sees?|thinks?|deems?|feels?|seems?) (?:it )?(?:fit|best|right|fair|necessary|appropriate)|best efforts?",
    "common sense|case by case",
    r"(?:use|using|exercise|at|to) (?:[\w']+ ){0,3}(?:judge?ment|discretion)|significant*|substantial*|excessive*",
    r"considerabl*",
    "too (?:many|often|much|late|far)|high value",
    "(?:valuable|expensive|important|good|loyal|difficult) (?:parcels?|items?|customers?|accounts?)",
    "out of hand|(?:seems?|feels?|looks?) (?:justified|warranted|off|wrong|serious|worth*)",
    "(?:bad|poor|long) (?:track record|history)",
    "(?:heavily|badly|seriously|very) (?:delayed|late|heavy|large|old)",
    "(?:large|big|sizeable) (?:claims?|amounts?|orders?|numbers?)",
    "(?:long|lengthy|major|serious) delays?|(?:something|a little) (?:extra|suitable|something|nice)|a bit of",
    "worth (?:it|the)",
    "appropriately|accordingly|(?!(?:big|large|small|room|space|is|are|not|be|has|have|with|was) )\\w+ enough"
    "(?! for| to (?:fit|hold|take))",
    "(?:seems?|feels?|looks?|appears?) (?:to be )?"
    "(?:fitting|suitable|sensible|appropriate|wise|proper|useful|helpful|odd|high|long)",
    "(?:fairly|quite|rather|somewhat|relatively|particularly|especially|sufficiently|overly|noticeably|materially"
    "|really|too) "
    "(?:late|delayed|long|old|near|close|big|large|heavy|bad|high|serious|valuable|frequent|troubled?)(?<!too big)"
    "(?<!too large)(?<!too heavy)",
    "(?:convenient|handy) lockers?|within reason|(?:small|nominal|decent|proper|fitting) (?:credit|gesture|sum|amount)",
    "think about \\w+ing|consider \\w+ing|(?:might|may) (?:want|wish|like) to|if (?:you|they) (?:like|fancy|feel)|gut",
    "(?:is|are|'re|'s|being) (?:slow|sluggish|tardy)|drags? on|(?:takes?|taking) (?:ages|forever|their time)|or so|ish",
    "(?:deemed|considered|thought|judged) (?:\\w+ )?(?:fit|proper|expedient|necessary|desirable|excessive|adequate)",
    "(?:due|all possible|convenient) (?:dispatch|despatch|speed|haste|expedition)|inordinate*"
    "|(?:elevated|abnormal|unusual|high) (?:\\w+ )?(?:rate|number|count|level)s?|undue|habitual*|chronic*",
    "(?:sensible|civili[sz]ed|sociable|decent|unsociable|appropriate|suitable) (?:hours?|times?)"
    "|as (?:required|you can)",
    "a (?:fair|good) (?:few|many|number)|quite a few|more than (?:usual|a few|their share)|repeat offenders?|unusually"
    "|unduly|a lot of|lots of",
    "(?:exceptional|special|certain) (?:circumstances|cases)|(?:as|if|where|when) (?:needed|necessary)",
    "(?:where|when|if)(?:ever)? possible",
)
# Everyday words, which are a fault only where they decide an action and nothing else in the sentence is exact.
_LOOSE = words(
    "(?<!as )(?<!will )soon|quickly|swiftly|shortly|speedily|eventually|regularly|periodically|frequent*|repeated*"
    "|often",
    "persistent*",
    "usually|normally|generally|ideally|several|(?<!how )(?<!as )many|numerous",
)
_DECIDES = words(
    "escalat*|credit*|replac*|return*|held|hold|supervisor*|manager*|flag*|refer*|review*|contact*|reported|inspect*",
    "trace*|notif*|inform*|told|alert*",
    "should|must|deal*|handle*|sort*|resolv*|respond*|answer*|call*|chase*|rebook*|reschedul*",
)
_A_MATTER_OF_STYLE = words("remember*|apolog*|sorry|tone|this (?:playbook|handbook|guide|document|manual)|mention*")
_QUOTED = re.compile(r'"[^"]{1,120}"')


def vague_terms(parsed: Parsed) -> Iterator[Finding]:
    timed = {quantity.sentence for quantity in parsed.quantities if quantity.dimension == "time"}
    exact = {quantity.sentence for quantity in parsed.quantities}
    for sentence in parsed.sentences:
        if term := _term(sentence, sentence in timed, sentence in exact):
            yield Finding(
                grade=Grade.LOW,
                kind=Kind.VAGUE_TERM,
                subject=term,
                explanation=f'"{term}" gives no number or test, so two dispatchers could act differently.',
                recommendation=f'Replace "{term}" in {sentence.clause.id} with a number or a test.',
                quotations=(sentence.quotation,),
            )


def _term(sentence: Sentence, is_timed: bool, is_exact: bool) -> str | None:
    text = _QUOTED.sub(" ", sentence.plain)
    cues = [] if is_timed else [_WHEN]
    if not _A_MATTER_OF_STYLE.search(text):
        cues += [_HOW_MUCH, _LOOSE] if _DECIDES.search(text) and not is_exact else [_HOW_MUCH]
    return next((match[0] for cue in cues if (match := cue.search(text))), None)
