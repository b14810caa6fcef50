//! From two scored sides to frames and links.

mod decoding;
mod projection;

use std::borrow::Cow;
use std::sync::LazyLock;

use bisrl_arg_align::{ArgumentAligner, Evidence, linked_predicates};
use bisrl_core::{Alignment, Correspondence, Frame, Link, Sentence, Span};
use bisrl_phrase_srl::Origin;
use bisrl_word_align::Links;

pub(crate) use self::decoding::DecodedSide;
pub use self::decoding::Problem;
use crate::Error;
use crate::model::{AgreementWeights, BilingualModel, Lead};
use crate::plan::{Coupling, Pairing, Scoring, Stage};
use crate::scorer::ScoredSide;
use crate::side::{Input, Side};

/// What aligned arguments with consistent roles gain under `zhuang`, beside their probabilities.
/// It gives the best F1 on `pud/dev`.
const ZHUANG_REWARD: f32 = 0.5;

/// The cosine above which the encoder's vectors of two words start to show a like meaning.
const UNRELATED_COSINE: f32 = 0.35;

/// Two sentences with their word alignment. Two paired frames are named by their places.
pub(crate) struct AlignedPair<'a> {
    input: &'a Input<'a>,
    sentences: [&'a Sentence; 2],
    pub(crate) alignment: Alignment,
    pub(crate) word_links: Option<WordLinks>,
    evidence: Evidence,
    arguments: &'a ArgumentAligner,
    agreement: &'a AgreementWeights,
}

/// The built-in aligner's links, and the cosines of the encoder's vectors if those helped it.
pub(crate) struct WordLinks {
    pub(crate) links: Links,
    pub(crate) cosines: Option<Vec<f32>>,
}

impl WordLinks {
    fn find(model: &BilingualModel, [source, target]: &[Side; 2]) -> Result<Self, Error> {
        let analyses = source.by_encoder.as_ref().zip(target.by_encoder.as_ref());
        let cosines = analyses.and_then(|(source, target)| source.similarity(target));
        let (aligner, source, target) = (model.word_aligner()?, &source.sentence, &target.sentence);
        let links = match &cosines {
            Some(cosines) => aligner.align_with(source, target, cosines)?,
            None => aligner.align(source, target),
        };
        Ok(Self { links, cosines })
    }

    fn alignment(&self, pairing: Pairing) -> Alignment {
        match pairing {
            Pairing::Linked => self.links.intersection(),
            Pairing::Learned => self.links.grow_diag_final_and(),
        }
    }

    /// Without a table of translations, the encoder's cosines say which words mean alike. Without
    /// those too, two languages have only their links to go by.
    fn evidence(
        &self,
        [source, target]: [&Sentence; 2],
        alignment: &Alignment,
        has_table: bool,
    ) -> Evidence {
        let mut soft = Cow::Borrowed(self.links.soft());
        if let Some(cosines) = self.cosines.as_ref().filter(|_| !has_table) {
            for link in soft.to_mut() {
                let cosine = cosines[link.source * target.len() + link.target];
                link.affinity = link.affinity.max(cosine - UNRELATED_COSINE);
            }
        }
        let evidence = Evidence::new(source, target, alignment, &soft);
        let knows_meanings = has_table || self.cosines.is_some() || source.has_language_of(target);
        if knows_meanings { evidence } else { evidence.trusting_hard_links() }
    }
}

impl<'a> AlignedPair<'a> {
    /// Aligns the words, unless the input has an alignment, which is then all the evidence.
    pub(crate) fn align_words(
        input: &'a Input<'a>,
        sides: &'a [Side<'a>; 2],
        last: Stage,
    ) -> Result<Self, Error> {
        static UNTRAINED: LazyLock<BilingualModel> = LazyLock::new(BilingualModel::default);
        let (plan, sentences @ [source, target]) =
            (input.plan, sides.each_ref().map(|side| &side.sentence));
        let model = input.model.pair(&source.lang, &target.lang).unwrap_or(&UNTRAINED);
        // Scores come back with the alignment that they were written with, which may be our own.
        let may_be_own =
            input.alignment.is_none() || source.scores.is_some() || target.scores.is_some();
        let word_links = (may_be_own || last == Stage::Observation)
            .then(|| WordLinks::find(model, sides))
            .transpose()?;
        let own = word_links
            .as_ref()
            .filter(|_| may_be_own)
            .map(|links| (links, links.alignment(plan.pairing)));
        let own = own.filter(|(_, own)| input.alignment.as_ref().is_none_or(|given| given == own));
        let (alignment, evidence) = match own {
            Some((links, own)) => {
                let evidence = links.evidence(sentences, &own, model.words.exists());
                (own, evidence)
            }
            None => {
                let given = input.alignment.clone().unwrap_or_default();
                given.validate(source.len(), target.len())?;
                let evidence = Evidence::new(source, target, &given, &[]);
                (given, evidence)
            }
        };
        let lead = match (&plan.scoring, &plan.encoder) {
            (_, Some(_)) => Lead::Encoder,
            (Scoring::Views, _) if sides.iter().any(|side| plan.has_network(side.language)) => {
                Lead::Network
            }
            _ => Lead::Linear,
        };
        let agreement =
            model.agreement.of(lead, sides.iter().any(|side| side.origin == Origin::Parsed));
        let arguments = model.argument_aligner()?;
        Ok(Self { input, sentences, alignment, word_links, evidence, arguments, agreement })
    }

    /// The frames that translate each other.
    pub(crate) fn pair_predicates(&self, alone: &[DecodedSide; 2]) -> Vec<[usize; 2]> {
        let [source, target] =
            [0, 1].map(|side| (self.sentences[side], alone[side].frames.as_slice()));
        match self.input.plan.pairing {
            Pairing::Linked => {
                let words = |frames: &[Frame]| {
                    frames.iter().map(|frame| frame.predicate).collect::<Vec<_>>()
                };
                let linked = linked_predicates(&words(source.1), &words(target.1), &self.alignment);
                linked.into_iter().map(Into::into).collect()
            }
            Pairing::Learned => {
                let paired = self.arguments.pair_predicates(source, target, &self.evidence);
                paired.into_iter().map(|(source, target, _)| [source, target]).collect()
            }
        }
    }

    /// The candidates of two frames that may be partners, with what their roles gain or may not be.
    /// The papers' systems start from the `overlapping` candidates that projection found.
    pub(crate) fn correspondences(
        &self,
        scored: &[ScoredSide; 2],
        frames: [usize; 2],
        mut overlapping: Vec<Correspondence>,
    ) -> Vec<Correspondence> {
        let [source, target] =
            [0, 1].map(|side| (self.sentences[side], &scored[side].frames[frames[side]]));
        match self.input.plan.coupling {
            Coupling::None => Vec::new(),
            Coupling::LearnedRewards => self.arguments.correspondences(
                source.1,
                target.1,
                &self.evidence,
                &self.agreement.rewards,
            ),
            coupling => {
                let consistency = self.arguments.consistency();
                consistency.constrain(source, target, &mut overlapping);
                if coupling == Coupling::ConsistencyRewards {
                    consistency.reward(source, target, &mut overlapping, ZHUANG_REWARD);
                }
                overlapping
            }
        }
    }

    /// Links two decoded frames, and their arguments.
    pub(crate) fn link_arguments(&self, decoded: &[DecodedSide; 2], frames: [usize; 2]) -> Link {
        let [source, target] =
            [0, 1].map(|side| (self.sentences[side], &decoded[side].frames[frames[side]]));
        let optimal = decoded[0].optimal[frames[0]] && decoded[1].optimal[frames[1]];
        let arguments = self.arguments.link_arguments(source, target, &self.evidence);
        let mut link = Link::new(frames[0], frames[1], optimal, arguments);
        link.similarity = self
            .evidence
            .similarity(Span::word(source.1.predicate), Span::word(target.1.predicate));
        link
    }
}
