"""The small words of each language. They say nothing about a subject."""

_LISTS = {
    "en": """a about after again all also am an and another any are as at be because been before being between both but
        by can could did do does doing during each either for from had has have having he her here hers him his how i
        if in into is it its itself many me more most much must my no nor not of on once only onto or other our out
        over own please s same shall she should so some such t than that the their them then there these they this
        those through to too under until up upon us very was we were what when where whether which while who whom
        whose why will with within would you your""",
    "de": """aber alle als also am an auch auf aus bei beim bis bitte da dabei damit dann das dass dem den denen der
        deren des dessen die dies diese diesem diesen dieser dieses doch dort du durch ein eine einem einen einer eines
        er es für gab gegen gibt haben hat hatte hatten ich ihm ihn ihr ihre ihrem ihren ihrer im in ins ist kann kein
        keine können man mehr mein meine mir mit muss nach nicht noch nur ob oder ohne sehr sein seine seinem seinen
        seiner seit sich sie sind so soll sollte sowie um und uns unter viel viele vielen vom von vor wann war waren
        warum was weil welche welchem welchen welcher welches wem wen wenn wer werden weshalb wessen wie wieso wieviel
        wir wird wo wodurch wofür woher wohin womit woran worauf woraus worden worin worüber wovon wozu wurde wurden
        während zu zum zur zwischen über""",
    "es": """a al algo algunos ante antes aunque cada como con cual cuales cuando cuál cuáles cuándo cuánta cuántas
        cuánto cuántos cómo de del desde después donde durante dónde e el ella ellas ellos en entre era eran es esa ese
        eso esta estaba estas este esto estos está están fue fueron ha había han hasta hay hizo la las le les lo los
        me mi muy más no nos o otra otras otro otros para pero por porque puede pueden que quien quién quiénes qué se
        según ser si sido sin sobre son su sus también tiene tienen todo todos un una unas uno unos y ya él""",
    "fr": """a ai au aussi aux avait avec c ce cela ces cet cette combien comme comment d dans de depuis des dont du
        elle elles en entre est et fait faut il ils j je l la laquelle le lequel les leur leurs lui mais me mon n ne
        nous on ont ou où par pas peut plus pour pourquoi qu quand que quel quelle quelles quels qui quoi s sa sans se
        ses si son sont sous sur t tous tout très un une vous y à étaient était été être""",
    "pt": """a ao aos as até com como da das de depois do dos e ela elas ele eles em entre era essa esse esta este está
        estão eu foi foram há isso isto já mais mas meu muito na nas no nos não o onde os ou para pela pelas pelo pelos
        pode por porque quais qual quando quantas quanto quantos que quem se sem ser seu seus sobre sua suas são também
        tem têm um uma você à é""",
    "it": """a ad agli ai al all alla alle anche che chi ci come con cosa cui d da dai dal dall dalla degli dei del dell
        della delle dello di dopo dove e ed era fra fu gli ha hanno i il in l la le lo loro ma mi ne negli nei nel nell
        nella nelle non o per perché più può qual quale quali quando quanta quante quanti quanto questa questo se si
        sono stata stato su sua sui sul sulla suo tra un una uno è""",
    "nl": """aan al als bij dan dat de deze die dit door een en er geen had hebben heeft het hij hoe hoeveel hun ik in
        is je kan kunnen maar meer met mijn moet na naar niet nog of om onder ook op over te tot tussen uit van voor
        waar waarom wanneer waren was wat we welk welke werd werden wie worden wordt ze zich zij zijn zo""",
    "pl": """a ale był była było co czy czym dla dlaczego do gdzie i ile jak jaka jaki jakie jest kiedy kto która które
        który między na nie o od oraz po przez się są to w z za że""",
    "sv": """att av blev de den det du där eller en ett finns från för han har hon hur i inte jag kan med mellan många
        när och om på sig som till vad var varför vem vilka vilken vilket är""",
    "da": """af at blev de den der det du efter eller en er et for fra han har hun hvad hvem hvilke hvilken hvor hvordan
        hvorfor hvornår i ikke jeg kan mange med meget mellem og om på sig som til var""",
    "no": """av ble de den det du eller en er et etter for fra han har hun hva hvem hvilke hvilken hvor hvordan hvorfor
        i ikke jeg kan mange med mellom mye når og om på seg som til var å""",
    "fi": """ei että ja joka kanssa kuin kuinka kuka miksi mikä milloin millainen missä mistä miten mitkä mitä montako
        mutta myös oli olivat on onko ovat paljonko se tai tämä voiko""",
    "et": "ei et ja ka kas kes kui kuidas kus miks millal milline mis mida oli on palju see või",
    "cs": """a ale byl byla bylo co do jak jaká jaké jaký je jsou k kde kdo kdy kolik která které který mezi na nebo o
        od po pro proč s se to v ve z za že""",
    "sk": """a ako aká aké aký ale alebo bol bola bolo do je k kde kedy koľko kto ktorá ktoré ktorý medzi na o od po pre
        prečo s sa sú to v vo z za čo že""",
    "hr": "a ali bio bila da do gdje i ili iz je kada kako koja koje koji koliko na o od s sa se su tko u za zašto što",
    "hu": "a az egy hogy hogyan hol hány is ki melyik mennyi mennyibe mi mikor milyen mit miért nem vagy van volt és",
    "ro": "a al au care ce cine cu cum când cât câte de din este fost la nu o pe pentru sau se sunt un unde în și",
    "bg": """беше в да до е за защо и или кога кое кои кой колко коя как каква какви какво какъв къде ли между на не от
        по с са се това че ще""",
    "tr": """ama arasında bir bu da daha de en gibi hangi ile için kadar kaç kim kimdir mi mu mü mı nasıl ne neden nedir
        nelerdir nerede neresidir olan olarak ve veya çok şu""",
    "id": """adalah akan antara apa apakah atau bagaimana berapa dalam dan dari dengan di ini itu kapan ke mana mengapa
        oleh pada siapa tidak untuk yang""",
    "vi": "ai bao cho các có của gì khi không là một nhiêu như những nào sao thế trong tại và với đâu được ở",
    "ru": """а без бы был была были было в во все где да для до его ее если есть же за зачем и из или их к как какая
        какие каких какой каком когда кто ли между мы на не но о об он она они от по почему при с сколько со так также
        такое то у чем что это этот я""",
    "uk": """а або але був була були було в від де для до з за коли на не по про скільки та таке у хто це чи чому що як
        яка який які є і із""",
    "ar": "أن أو أي أين إلى إن التي الذي بين ذلك على عن في كان كانت كم كيف لا لماذا ما ماذا متى مع من هذا هذه هل هو هي",
    "fa": "آن آیا از است این با برای به بود در را شد چرا چند چه چگونه چیست کجا کدام که و",
    "he": "או איזה איך איפה אם את בין גם הוא היא היה הם זה כי כל כמה לא למה מה מהי מהו מי מתי על עם של",
}
STOP_WORDS = {language: frozenset(words.split()) for language, words in _LISTS.items()}

# Chinese has no spaces, so these are cut out of a run of characters. Longer ones come first.
CHINESE_STOP_WORDS = (
    "有?多[少长大高远久重]|有哪些|有什么|在哪[里儿]?|"
    "为什么|為什麼|什么时候|什么|什麼|怎么样|怎么|怎麼|怎样|如何|哪些|哪个|哪一|哪种|哪里|何时|是否|以及|请问|"
    "的|了|是|吗|嗎|呢|哪|谁|誰"
)

# Words about the request itself and not about its subject, as in "summarise the main points of this file".
REQUEST_VERBS = """summarise summarize explain describe tell give show list name find provide compare research
    investigate analyse analyze write develop explore focus cover include fasse fassen erkläre beschreibe nenne
    vergleiche erzähl erzähle resume resumir explica compara háblame cuéntame explícame
    résume résumer explique"""
REQUEST_WORDS = f"""{REQUEST_VERBS} summary overview say says comparison versus vs difference differences differ common
    main key point findings attached file document docs paper pdf text report article page content briefly brief
    detailed besides called known located kind type want need like know help get make use work happen mean way thing
    aspects various example zusammen zusammenfassung zusammenfassen nennt heißt unterschied datei dokument bericht
    wichtigsten punkte geht art resumen diferencia archivo documento informe principales puntos trata llama nombre tipo
    résumé fichier 总结 概括 摘要 介绍 这个 这份 这篇 文件 文档 报告 文章 论文 主要 内容 要点 一下 收集 整理 分析 比较
    名称 名字 调研 调查 为我 帮我"""
