//! The time that each stage takes for a word, in sentences of three lengths.
//!
//! The models are tiny. The parser's network has the same size in any model, but the other stages
//! miss the cache more often with a full one.

#[allow(dead_code)]
#[path = "../tests/it/treebanks.rs"]
mod treebanks;

use bisrl_core::Sentence;
use bisrl_syntax::Syntax;
use criterion::{BatchSize, BenchmarkId, Criterion, Throughput};

type Stage = fn(&Syntax, &mut Sentence);

const STAGES: [(&str, Stage); 4] = [
    ("tokenize", Syntax::tokenize),
    ("describe", Syntax::describe),
    ("tag", Syntax::tag),
    ("parse", Syntax::parse),
];

fn stages(criterion: &mut Criterion) {
    for (lang, clause) in
        [("en", "the owls don't chase small moths, "), ("zh", "小猫不喜欢喝咖啡了，")]
    {
        let (syntax, mut group) = (treebanks::model(lang), criterion.benchmark_group(lang));
        for clauses in [3, 30, 300] {
            let mut sentence = Sentence::from_text(lang, clause.repeat(clauses));
            let words = treebanks::annotated(lang, &sentence.text).len();
            group.throughput(Throughput::Elements(words as u64));
            for (name, stage) in STAGES {
                group.bench_function(BenchmarkId::new(name, words), |bencher| {
                    let run = |sentence: &mut Sentence| stage(syntax, sentence);
                    bencher.iter_batched_ref(|| sentence.clone(), run, BatchSize::LargeInput);
                });
                stage(syntax, &mut sentence);
            }
        }
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    stages(&mut criterion);
    criterion.final_summary();
}
