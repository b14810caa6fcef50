//! What PropBank's roles mean, whatever the predicate.

use serde::Serialize;

/// A role, or a prefix of roles, in plain words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RoleGuide {
    /// The role, such as `AM-TMP`, or the prefix `C-` or `R-`.
    pub role: &'static str,
    /// Its meaning in a word or two.
    pub meaning: &'static str,
    /// Its meaning in a sentence or two.
    pub description: &'static str,
    /// Sentences with the role's words in square brackets.
    pub examples: &'static [&'static str],
}

macro_rules! guides {
    ($($role:literal, $meaning:literal, $description:literal, $examples:expr;)*) => {
        &[$(RoleGuide { role: $role, meaning: $meaning, description: $description, examples: &$examples }),*]
    };
}

impl RoleGuide {
    /// The roles of the English and Chinese PropBanks, then the two prefixes.
    pub const ALL: &'static [Self] = guides! {
        "V", "predicate", "The word that names the event or state.", ["She [sold] apples.", "她[卖]了苹果。"];
        "C-V", "part of the predicate", "A later piece of the predicate.", ["She gave [up]."];
        "A0", "agent", "Usually who acts, causes or feels.", ["[She] sold apples.", "[她]卖了苹果。"];
        "A1", "patient or theme", "Usually what is acted on, changes or is said.", ["She sold [apples].", "她卖了[苹果]。"];
        "A2", "recipient or attribute", "Usually a recipient, instrument, result or attribute.", ["She sold apples [to us].", "她送[我们]苹果。"];
        "A3", "source or beneficiary", "Usually a starting point, price or beneficiary.", ["The price rose [from two euros]."];
        "A4", "end point", "Usually an end point.", ["The price rose [to three euros]."];
        "A5", "further participant", "A participant that few predicates have, such as a direction.", [];
        "A6", "further participant", "A participant that very few predicates have.", [];
        "AA", "outside causer", "Who makes the agent act.", ["[She] walked the dog."];
        "AM-ADJ", "modifier of a noun", "An adjective that modifies a predicate that is a noun.", ["their [sudden] departure"];
        "AM-ADV", "adverbial", "An adverbial that no other role covers. In Chinese it includes negation, and in English conditions.", ["She [probably] left.", "她[也]走了。"];
        "AM-BNF", "beneficiary", "For whom it is done. English uses AM-GOL or a numbered role.", ["她[为我们]做饭。"];
        "AM-CAU", "cause", "Why it happens. Chinese uses AM-PRP.", ["We stayed [because of the rain]."];
        "AM-CND", "condition", "The condition under which it happens. English uses AM-ADV.", ["[如果下雨]，我们就回家。"];
        "AM-COM", "companion", "With whom it is done.", ["She sang [with us]."];
        "AM-CXN", "part of a construction", "A piece of a construction that the predicate stands in, such as a comparison.", ["She is taller [than me]."];
        "AM-DGR", "degree", "To what degree it holds.", ["他高兴得[跳起来]。"];
        "AM-DIR", "direction", "The direction of a movement.", ["The geese flew [north].", "大雁[向北]飞。"];
        "AM-DIS", "connective", "A word that ties the clause to the text around it.", ["[However], she left.", "[但]她走了。"];
        "AM-EXT", "extent", "How much, or by how much.", ["Sales fell [sharply].", "销量[大幅]下降。"];
        "AM-FRQ", "frequency", "How many times it happens. English uses AM-TMP.", ["她来过[三次]。"];
        "AM-GOL", "goal", "Where or to whom it is directed, or for whom it is done.", ["She cooked [for us]."];
        "AM-LOC", "place", "Where it happens, really or figuratively.", ["We met [at the market].", "我们[在市场]见面。"];
        "AM-LVB", "light verb", "The verb that goes with a predicate that is a noun, and adds little meaning.", ["We [took] a walk."];
        "AM-MNR", "manner", "How, or by what means, it is done.", ["She sewed it [by hand].", "天气[逐渐]变暖。"];
        "AM-MOD", "modal", "A modal verb, such as will, can or must. Chinese modals have no role.", ["She [will] leave."];
        "AM-NEG", "negation", "The word that negates the predicate. Chinese uses AM-ADV.", ["She did [not] leave."];
        "AM-PNC", "purpose", "What it is done for. This is the older name of AM-PRP.", ["We walked [to save money]."];
        "AM-PRD", "secondary predicate", "Says something more about one of the participants.", ["She came [as a guest]."];
        "AM-PRP", "purpose", "What it is done for. In Chinese it includes reasons.", ["We walked [to save money].", "我们[为了省钱]走路。"];
        "AM-PRR", "light verb's noun", "The noun that names the event, where the verb adds little meaning.", ["We took a [walk]."];
        "AM-REC", "reciprocal", "A reflexive or reciprocal word that points back to another participant.", ["She built it [herself]."];
        "AM-TMP", "time", "When, for how long or how often it happens.", ["She left [yesterday].", "她[昨天]走了。"];
        "AM-TPC", "topic", "What the clause is about, set before it.", ["[关于价格]，我们再谈。"];
        "C-", "continued", "A later piece of an argument that other words interrupt.", ["Prices, she said, [will rise]."];
        "R-", "reference", "A relative word, such as who or that, which stands for an argument.", ["the story [that] she wrote"];
    };

    /// The guide to exactly this role or prefix.
    pub fn of(role: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|guide| guide.role == role)
    }
}
