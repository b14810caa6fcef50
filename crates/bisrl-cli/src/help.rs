//! The examples at the end of each command's help. The tests run them.

pub(crate) const MAIN: &str = "\
Examples:
  bisrl label --text '猫吃了鱼。' 'The cat ate the fish.'
  bisrl label pairs.tsv -o pairs.html
  bisrl check pairs.tsv
  bisrl help label";

pub(crate) const LABEL: &str = "\
Examples:
  bisrl label --text '猫吃了鱼。' 'The cat ate the fish.'
  bisrl label --langs en --text 'The farmer sold the apples.'
  bisrl label pairs.tsv -o pairs.html
  bisrl label pairs.tsv -o pairs.jsonl --resume
  bisrl label pairs.zh.conllu pairs.en.conllu --align pairs.align --to csv

Systems:
  joint      Labels both languages together, so that each corrects the other. The default
  mono       Labels each language alone, then links them. Use it to judge a translation
  yang       Yang, Zhou and Zong's bilingual dual decomposition, as published
  yang-mono  Their monolingual baseline
  zhuang     The integer program that they compare with
  luo        Luo, Asahara and Matsumoto's two word labellers, made to agree
  luo-dep    Their labeller of dependency trees, alone
  luo-chunk  Their labeller of chunks, alone";

pub(crate) const CHECK: &str = "\
Examples:
  bisrl check --text '狗咬了男孩。' 'The boy bit the dog.'
  bisrl check --langs en,en --text 'She sold 15 pigs.' 'She sold 50 pigs.'
  bisrl check pairs.tsv -o findings.html
  bisrl check pairs.tsv -o findings.csv --keep sound.tsv --fail-under 0.5";

pub(crate) const PROJECT: &str = "\
Examples:
  bisrl project pairs.tsv -o projected.conllu
  bisrl project pairs.zh.conllu pairs.en.conllu --align pairs.align --min-completeness 1 --to text";

pub(crate) const PARSE: &str = "\
Examples:
  bisrl parse --langs en --text 'Cats eat fish.'
  bisrl parse pairs.tsv -o parsed.zh.conllu -o parsed.en.conllu";

pub(crate) const ALIGN: &str = "\
Examples:
  bisrl align --use tokens --text '猫 吃 鱼' 'cats eat fish'
  bisrl align pairs.zh.conllu pairs.en.conllu -o words.align
  bisrl align pairs.tsv --to jsonl";

pub(crate) const CONVERT: &str = "\
Examples:
  bisrl convert pairs.en.conllu -o pairs.conll09
  bisrl convert pairs.zh.conllu pairs.en.conllu -o gold.html";

pub(crate) const EVAL: &str = "\
Examples:
  bisrl label pairs.tsv -o joint.jsonl
  bisrl eval joint.jsonl --source pairs.zh.conllu --target pairs.en.conllu --links pairs.links
  bisrl label pairs.tsv --system mono -o mono.jsonl
  bisrl eval joint.jsonl --baseline mono.jsonl --source pairs.zh.conllu";

pub(crate) const TRAIN: &str = "\
Examples:
  bisrl train pairs.zh.conllu pairs.en.conllu --parallel pairs.tsv -o pairs.bisrl
  bisrl train --langs en pairs.en.conllu --base default -o english.bisrl";

pub(crate) const INFO: &str = "\
Examples:
  bisrl info
  bisrl info sell.01
  bisrl info AM-CND --to json";

pub(crate) const COMPLETIONS: &str = "\
Examples:
  bisrl completions bash > ~/.local/share/bash-completion/completions/bisrl
  bisrl completions zsh > ~/.zfunc/_bisrl
  bisrl completions fish > ~/.config/fish/completions/bisrl.fish";
