//! English. The head rules are those of Collins (1999); `NML` is treated as `NP`.

use super::Side::{Left, Right};
use super::{Profile, Spelling, UNIVERSAL};

const NOUN_PHRASE: &str = "NN|NNP|NNPS|NNS|NX|NML|POS|JJR <NP $|ADJP|PRN CD JJ|JJS|RB|QP";

pub(super) const SPELLING: Spelling = Spelling {
    abbreviations: "adm al approx apr assn aug ave blvd bros ca capt cf cmdr co col corp dec dept dr \
        drs esq etc feb ft gen gov hon inc jan jr jul jun lt ltd maj messrs mr mrs ms mt nov oct ph \
        pp pres prof rd rep rev sen sep sept sgt sr st ste supt univ v viz vs",
    number_abbreviations: "art ch chap ext fig figs mar no nos op sec tel vol",
    clitics: "'s 'm 'd 're 've 'll n't",
    fused_words: "can|not gon|na got|ta wan|na lem|me gim|me out|ta do|nt does|nt did|nt is|nt \
        was|nt are|nt ca|nt wo|nt would|nt could|nt should|nt have|nt has|nt ai|nt i|m i|ve \
        that|s what|s you|re they|re",
    bound_prefixes: "anti bi co counter de e ex inter intra mid mis multi neo non over post pre pro \
        re semi sub tri ultra un vice",
    elided_words: "",
};

pub(super) const PROFILE: Profile = Profile {
    code: "en",
    spelling: SPELLING,
    verbs: super::verbs::ENGLISH,
    negation: super::negation::ENGLISH,
    gloss_rules: super::glosses::ENGLISH,
    convention: Some(super::conventions::english),
    head_rules: &[
        ("ADJP", Left, "NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB"),
        ("ADVP", Right, "RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN"),
        ("CONJP", Right, "CC RB IN"),
        ("FRAG", Right, ""),
        ("LST", Right, "LS :"),
        ("NAC", Left, "NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW"),
        ("NML", Right, NOUN_PHRASE),
        ("NP", Right, NOUN_PHRASE),
        ("PP", Right, "IN TO VBG VBN RP FW"),
        ("PRT", Right, "RP"),
        ("QP", Left, "$ IN NNS NN JJ RB DT CD NCD QP JJR JJS"),
        ("RRC", Right, "VP NP ADVP ADJP PP"),
        ("S", Left, "TO IN VP S SBAR ADJP UCP NP"),
        ("SBAR", Left, "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG"),
        ("SBARQ", Left, "SQ S SINV SBARQ FRAG"),
        ("SINV", Left, "VBZ VBD VBP VB MD VP S SINV ADJP NP"),
        ("SQ", Left, "VBZ VBD VBP VB MD VP SQ"),
        ("UCP", Right, ""),
        ("VP", Left, "TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP"),
        ("WHADJP", Left, "CC WRB JJ ADJP"),
        ("WHADVP", Right, "CC WRB"),
        ("WHNP", Left, "WDT WP WP$ WHADJP WHPP WHNP"),
        ("WHPP", Right, "IN TO FW"),
    ],
    ..UNIVERSAL
};
