//! How a language's verbs are inflected.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Profile;
use crate::Token;

#[derive(Debug)]
pub(super) struct Verbs {
    /// The lemma of each irregular form.
    irregular: Option<&'static LazyLock<HashMap<&'static str, &'static str>>>,
    /// Prefixes that leave a verb as irregular as it was.
    prefixes: &'static [&'static str],
    /// Irregular forms that are verbs of their own too, as *found* is.
    ambiguous: &'static [&'static str],
    /// The fine tags of forms that are their own lemma.
    base_tags: &'static [&'static str],
    /// Regular endings, each with what may stand in its place in the lemma.
    endings: &'static [(&'static str, &'static str)],
}

pub(super) const UNIVERSAL: Verbs =
    Verbs { irregular: None, prefixes: &[], ambiguous: &[], base_tags: &[], endings: &[] };

static ENGLISH_FORMS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let verbs = "abide/abode arise/arose/arisen awake/awoke/awoken bear/bore/borne/born beat/beaten \
        become/became begin/began/begun behold/beheld bend/bent beseech/besought bid/bade/bidden \
        bind/bound bite/bit/bitten bleed/bled blow/blew/blown break/broke/broken breed/bred \
        bring/brought build/built burn/burnt buy/bought catch/caught choose/chose/chosen \
        cleave/cleft/cloven cling/clung come/came creep/crept deal/dealt dig/dug dive/dove \
        do/did/done draw/drew/drawn dream/dreamt drink/drank/drunk drive/drove/driven \
        dwell/dwelt eat/ate/eaten fall/fell/fallen feed/fed feel/felt fight/fought find/found \
        flee/fled fling/flung fly/flew/flown forsake/forsook/forsaken freeze/froze/frozen \
        get/got/gotten give/gave/given go/went/gone grind/ground grow/grew/grown hang/hung \
        hear/heard hew/hewn hide/hid/hidden hold/held keep/kept kneel/knelt know/knew/known \
        lay/laid lead/led lean/leant leap/leapt learn/learnt leave/left lend/lent \
        lie/lay/lain/lying light/lit lose/lost make/made mean/meant meet/met mow/mown pay/paid \
        plead/pled prove/proven ride/rode/ridden ring/rang/rung rise/rose/risen run/ran saw/sawn \
        say/said see/saw/seen seek/sought sell/sold send/sent sew/sewn shake/shook/shaken \
        shave/shaven shear/shorn shine/shone shoe/shod shoot/shot show/shown \
        shrink/shrank/shrunk sing/sang/sung sink/sank/sunk sit/sat slay/slew/slain sleep/slept \
        slide/slid sling/slung slink/slunk smell/smelt smite/smote/smitten sneak/snuck sow/sown \
        speak/spoke/spoken speed/sped spell/spelt spend/spent spill/spilt spin/spun spit/spat \
        spoil/spoilt spring/sprang/sprung stand/stood steal/stole/stolen stick/stuck sting/stung \
        stink/stank/stunk strew/strewn stride/strode/stridden strike/struck/stricken \
        string/strung strive/strove/striven swear/swore/sworn sweep/swept swell/swollen \
        swim/swam/swum swing/swung take/took/taken teach/taught tear/tore/torn tell/told \
        think/thought throw/threw/thrown tread/trod/trodden wake/woke/woken wear/wore/worn \
        weave/wove/woven weep/wept win/won wind/wound wring/wrung write/wrote/written die/dying \
        tie/tying vie/vying";
    let verbs = verbs.split(' ').filter_map(|verb| verb.split_once('/'));
    verbs.flat_map(|(lemma, forms)| forms.split('/').map(move |form| (form, lemma))).collect()
});

pub(super) const ENGLISH: Verbs = Verbs {
    irregular: Some(&ENGLISH_FORMS),
    prefixes: &[
        "", "be", "fore", "for", "inter", "mis", "out", "over", "par", "pre", "re", "under", "un",
        "up", "with",
    ],
    ambiguous: &[
        "bore", "bound", "fell", "felt", "found", "ground", "lay", "saw", "smelt", "wound",
    ],
    base_tags: &["VB", "VBP"],
    endings: &[
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ied", "y"),
        ("ed", "e"),
        ("ed", ""),
        ("ing", "e"),
        ("ing", ""),
    ],
};

/// Regular verbs that end like a prefix and an irregular form.
const REGULAR: [&str; 5] = ["rebound", "relay", "relent", "resent", "belay"];

impl Profile {
    /// The lemma of a verb's irregular form, such as *drink* for *drank*. `None` for other words.
    pub fn irregular_lemma(&self, token: &Token) -> Option<String> {
        let Verbs { irregular, prefixes, ambiguous, base_tags, .. } = self.verbs;
        let forms = irregular.filter(|_| token.upos == "VERB" || token.xpos.starts_with('V'))?;
        let word = token.norm.to_lowercase();
        prefixes.iter().filter(|_| !REGULAR.contains(&&*word)).find_map(|prefix| {
            let form = word.strip_prefix(prefix)?;
            let is_base = ambiguous.contains(&form) && base_tags.contains(&&*token.xpos);
            forms.get(form).filter(|_| !is_base).map(|lemma| [*prefix, lemma].concat())
        })
    }

    /// The lemmas that a word may have if it is a regular verb, the word itself first.
    pub fn regular_lemmas(&self, word: &str) -> Vec<String> {
        let word = word.to_lowercase();
        let mut lemmas = vec![word.clone()];
        for (ending, replacement) in self.verbs.endings {
            let Some(stem) = word.strip_suffix(ending).filter(|stem| stem.len() > 1) else {
                continue;
            };
            lemmas.push([stem, replacement].concat());
            // The last consonant may have been doubled, as in "stopped".
            if let ([.., before, last], "") = (stem.as_bytes(), *replacement)
                && before == last
                && last.is_ascii()
            {
                lemmas.push(stem[..stem.len() - 1].to_owned());
            }
        }
        lemmas
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn irregular_forms_have_their_lemmas_unless_the_tag_says_otherwise() {
        for (form, xpos, lemma) in [
            ("Swam", "VBD", Some("swim")),
            ("overthrown", "VBN", Some("overthrow")),
            ("forgot", "VBD", Some("forget")),
            ("found", "VBD", Some("find")),
            ("found", "VB", None),
            ("resent", "VBP", None),
            ("bit", "NN", None),
            ("walked", "VBD", None),
        ] {
            let mut token = Token::new(form, Default::default());
            token.xpos = xpos.to_owned();
            assert_eq!(Profile::of("en").irregular_lemma(&token).as_deref(), lemma, "{form}");
        }
    }

    #[test]
    fn regular_endings_come_off_and_nothing_else() {
        let has = |word, lemma: &str| {
            Profile::of("en").regular_lemmas(word).iter().any(|own| own == lemma)
        };
        assert!(has("Hires", "hire") && has("tried", "try") && has("stopping", "stop"));
        assert!(!has("drank", "drag") && !has("deselected", "desert"));
    }
}
