//! Chinese. The head rules are those of Sun and Jurafsky (2004).

use super::Profile;
use super::Side::{Left, Right};

pub(super) const PROFILE: Profile = Profile {
    code: "zh",
    spaced: false,
    chunk_relations: &["compound", "flat", "fixed", "clf", "aux"],
    distant_arguments: true,
    role_markers: &["把", "将", "被"],
    passive_markers: &["被"],
    head_side: Right,
    spelling: super::english::SPELLING,
    gloss_rules: &[],
    convention: Some(super::conventions::chinese),
    head_rules: &[
        ("ADJP", Right, "ADJP JJ AD"),
        ("ADVP", Right, "ADVP AD CS JJ NP PP P VA VV"),
        ("CLP", Right, "CLP M NN NP"),
        ("CP", Right, "CP IP VP"),
        ("DNP", Right, "DEG DNP DEC QP"),
        ("DP", Left, "M DP DT OD"),
        ("DVP", Right, "DEV AD VP"),
        ("FRAG", Right, "VV NN"),
        ("IP", Right, "VP IP NP"),
        ("LCP", Right, "LCP LC"),
        ("LST", Right, "CD NP QP"),
        ("NP", Right, "NP NN IP NR NT"),
        ("PP", Left, "P PP"),
        ("PRN", Left, "PU"),
        ("QP", Right, "QP CLP CD"),
        ("ROOT", Left, "IP"),
        ("TOP", Left, "IP"),
        ("UCP", Left, "IP NP VP"),
        ("VCD", Left, "VV VA VE"),
        ("VCP", Left, ""),
        ("VNV", Left, ""),
        ("VP", Left, "VE VC VV VNV VPT VRD VSB VCD VP"),
        ("VPT", Left, "VA VV"),
        ("VRD", Left, "VV VA"),
        ("VSB", Right, "VV VE"),
    ],
};
