"""Words that tell what a cell is for. All are in lower case."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DASHES = _words("- – — −")
MISSING = _words("na n/a n.a. nan -nan #n/a #na #nv <na> null .") | DASHES | {""}
# In a column with one of these, a dash is a minus sign and not a gap.
PLUSES = _words("+ ＋ ++ +++ ++++ +/- ±")

# The failure's spellings, then the success's. A lone T is tails, so the coin comes first.
PAIRS = tuple(
    (_words(failure), _words(success))
    for failure, success in (
        ("t tail tails 裏 うら 反 反面 뒤 뒷면 cruz sello zahl", "h head heads 表 おもて 正 正面 앞 앞면 cara kopf"),
        ("l loss lose lost land", "w win won water"),
        ("0 n no f false nein non いいえ 否 不是 아니요 아니오", "1 y yes t true sí si ja oui はい 是 예 네"),
        ("0 f fail failed failure 失敗 失败 실패", "1 s success pass passed 成功 성공"),
        ("-", "+"),
    )
)
# Never taken for the other side of a success, unless the user says so.
NON_ANSWERS = _words("unknown absent maybe unsure undecided missing refused pending skipped dk ? 不明 未知 모름") | {
    *(
        "don't know",
        "do not know",
        "not sure",
        "no answer",
        "no response",
        "not applicable",
        "prefer not to say",
        "prefer not to answer",
        "-9",
        "-99",
        "-999",
        "99",
        "999",
        "no sé",
    ),
}
# Labels that belong together, so that one above the others is an observation and not their name.
FAMILIES = tuple(
    _words(family)
    for family in (
        *("h t", "w l", "w l d", "y n yes no", "t f", "s f", "m f", "head heads tail tails", "yes no maybe"),
        *("true false", "success failure", "win won loss lose lost draw", "water land", "pass fail"),
        *("male female", "ja nein", "oui non", "sí si no", "kopf zahl", "pile face", "cara cruz sello"),
        *(
            "表 裏",
            "おもて うら",
            "是 否 不是",
            "正 反",
            "正面 反面",
            "はい いいえ",
            "예 네 아니오 아니요",
            "앞 뒤",
            "앞면 뒷면",
        ),
        *("成功 失敗 失败", "성공 실패", "low medium high"),
        "red green blue yellow orange purple brown black white pink grey gray",
        " ".join(PLUSES | DASHES),
    )
)

COLUMN_NAMES = _words(
    """x y id name label value values data result results outcome outcomes answer response observation obs
    category class group type kind level grade rating status state choice vote party candidate colour color
    sex gender species dose treatment condition coin toss tosses flip flips side trial passed survived
    length height weight mass age size speed score count number amount price measurement temperature
    country city region brand flavour flavor fruit animal pet weather day month date time team winner
    ergebnis antwort farbe gruppe wurf résultat réponse couleur groupe resultado respuesta grupo risultato
    結果 结果 回答 答案 色 颜色 顏色 性別 性别 类别 種類 결과 응답 성별 результат ответ"""
)

FREQUENCIES = re.compile(
    r"n|f|n_?obs|number|votes|tally|responses|respondents|(?:counts?|freq|frequency|frequencies)(?: of .*| ?\(.*\))?|"
    r"anzahl|häufigkeit|effectif|frecuencia|recuento|度数|人数|件数|回数|频数|次数|빈도|도수"
)
COUNTS = re.compile(r"(?:number|no\.?|#) of .*|observed|cases")

SUBTOTALS = _words(
    "subtotal subtotals sub-total zwischensumme teilsumme teilergebnis sous-total subtotale subtotaal 小計 小计 소계"
) | {"sub total", "sous total", "grand total", "gesamtsumme", "gesamtergebnis"}
TOTALS = SUBTOTALS | _words(
    """total totals sum summe gesamt insgesamt somme suma soma totale totaal итого всего сумма
    合計 合计 総計 总计 總計 計 합계 총계 σ ∑"""
)
# What pivot tables call their margin. It is also an ordinary label.
MARGINS = _words("all overall combined everyone both alle tous todos 全体 全部 전체") | {"both sexes"}
# Each word, and the statistic that it names.
STATISTICS = {
    word: statistic
    for statistic, words in {
        "mean": "mean,average,averages,avg,mittelwert,mittel,durchschnitt,mw,ø,moyenne,media,média,promedio,"
        "gemiddelde,среднее,平均,平均値,平均值,평균",
        "median": "median,médiane,mediana,mediaan,медиана,中央値,中位数,중앙값",
        "sd": "sd,s.d,std,stdev,stddev,st dev,st. dev,st.dev,std dev,std. dev,std.dev,std. deviation,"
        "standard deviation,standardabweichung,stabw,écart-type,écart type,desviación estándar,"
        "desviación típica,標準偏差,标准差,표준편차",
        "variance": "variance,var,varianz,varianza,分散,方差,분산",
        "se": "se,sem,std error,std. error,standard error,standardfehler",
        "min": "min,minimum,mínimo,最小,最小値,最小值",
        "max": "max,maximum,máximo,最大,最大値,最大值",
        "range": "range,spannweite",
        "count": "count,n,anzahl,sample size",
        "other": "mode,iqr",
    }.items()
    for word in words.split(",")
}
# These are also names, ratings, answers, places or codes.
ALSO_LABELS = _words(
    "average mittel mw ø moyenne media média sd std var se sem min minimum max maximum range count n mode"
)
RATINGS = _words(
    """good poor bad fair excellent great high low small large short tall gut schlecht hoch niedrig klein groß
    bonne mauvaise faible forte haute basse petite grande alta baja baixa bassa"""
) | {"above average", "below average", "very good", "very poor"}

REMARK = re.compile(
    r"(?:#|\*+|//|%) |#$|#[a-z]+ |\(?\d+ (?:rows?|records?)\b|©|"
    r"(?:sources?|notes?|quelle|fuente|出典|注|来源|备注|출처)\s*[:：]|(?:exported|generated|downloaded) ",
    re.IGNORECASE,
)

UNIT = r"[mckµμn]?[mgls]|mL|min|sec|h|%|°[CF]"
# What survey tools and lab sheets write in further rows under a column's name.
SUBHEADING = re.compile(r'.{8,}[?？]|\{"ImportId".*|(?:Open-Ended )?Response|[(\[][^\d\s].{0,20}[)\]]')

# A failed attempt at a number, such as "about 2", "1.5kg" or "#DIV/0!".
NEARLY_A_NUMBER = re.compile(
    r"(?:about|approx|around|ca|circa|over|under|less than|more than)\W*\d.*|\W*\d[\d\W]*[^\W\d]{0,3}[\d\W]*|"
    r"\d{4}-\d\d-\d\d.*|[-+]?inf(?:inity)?|#.+[!?]|\?+|zero|one|two|three|four|five|six|seven|eight|nine|ten",
    re.IGNORECASE,
)


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def one_family(labels: set[str]) -> bool:
    return bool(labels) and any(labels <= family for family in FAMILIES)
