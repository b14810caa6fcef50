//! The features of a parser state, in groups by what they depend on. The states of a beam have much
//! in common, so each group's scores are worked out once for each of its keys.
//!
//! `a` is the top of the stack, `b` and `c` lie under it, and `n0`, `n1`, `n2` are the next words.

use bisrl_maxent::{Feature, combine};

use super::state::{Child, State, States};
use super::words::{Word, Words, distance};
use crate::learner::features;

/// Is handed each group of a state's features.
pub(super) trait Visitor {
    fn group<const N: usize>(&mut self, key: u64, features: impl FnOnce() -> [Feature; N]);
}

#[inline(always)]
pub(super) fn visit(words: &Words, states: &States, state: u32, visitor: &mut impl Visitor) {
    let a = &states[state];
    let b = &states[a.below];
    let c = &states[b.below];
    let key = |group: u64, x: u16, y: u16| combine(group, u64::from(x) << 16 | u64::from(y));
    visitor.group(key(1, a.head, a.last), || top_and_buffer(words, a));
    visitor.group(key(2, a.head, b.head), || pair(words, a.head, b.head));
    visitor.group(a.key, || top(words, a));
    visitor.group(b.key ^ 1 << 63, || under(words, b));
    visitor.group(combine(a.key, b.head.into()), || top_with_head(words, a, &words[b.head]));
    visitor.group(combine(!b.key, a.head.into()), || under_with_head(words, b, &words[a.head]));
    visitor.group(combine(combine(a.key, b.key), c.head.into()), || stack(words, a, b, c));
}

/// A dependent's tag with the label of its arc.
#[inline(always)]
fn role(words: &Words, child: Child) -> u16 {
    u16::from(words[child.word].tag) << 8 | u16::from(child.action)
}

#[inline(always)]
fn top_and_buffer(words: &Words, top: &State) -> [Feature; 19] {
    let a = &words[top.head];
    let [n0, n1, n2, n3] = [1, 2, 3, 4].map(|ahead| &words[top.last + ahead]);
    features![0;
        [a.key], [a.tag], [a.key, a.tag], [a.cluster], [a.ending, a.tag], [a.class, a.tag],
        [n0.key], [n1.key], [a.key, n0.key], [a.tag, n0.key], [a.key, n0.tag],
        [a.tag, n0.tag, n1.tag], [a.tag, n0.key, n1.tag], [a.tag, n0.tag, n1.key],
        [n0.tag, n1.tag, n2.tag], [a.tag, n0.cluster], [a.tag, n0.tag, n0.ahead],
        [a.universal, n0.universal, n1.universal, n2.universal, n3.universal],
        [a.cluster, n0.tag],
    ]
}

#[inline(always)]
fn pair(words: &Words, top: u16, under: u16) -> [Feature; 20] {
    let (a, b, apart) = (&words[top], &words[under], distance(top, under));
    let marks = a.marks.wrapping_sub(b.marks).min(3);
    let verbs = a.verbs.wrapping_sub(b.verbs).min(3);
    let [before_a, before_b] = [top, under].map(|word| words[word.saturating_sub(1)].tag);
    let [after_a, after_b] = [top, under].map(|word| words[word + 1].tag);
    features![100;
        [b.key], [b.key, b.tag], [a.key, b.key], [a.key, b.tag], [a.tag, b.key], [a.tag, b.tag],
        [a.tag, b.tag, apart], [a.key, apart], [b.key, apart], [a.tag, b.tag, marks, verbs],
        [a.cluster, b.tag], [a.tag, b.cluster], [a.group, b.group], [a.ending, a.tag, b.tag],
        [b.ending, a.tag, b.tag], [a.class, b.class], [a.tag, b.tag, before_a, after_b],
        [a.tag, b.tag, before_b], [a.tag, b.tag, after_a],
        [a.key == b.key, a.ending == b.ending, a.cluster == b.cluster, a.tag == b.tag],
    ]
}

#[inline(always)]
fn top(words: &Words, top: &State) -> [Feature; 10] {
    let (a, n0, State { left, right, .. }) = (&words[top.head], &words[top.last + 1], top);
    features![200;
        [a.tag, words[left.outer.word].key], [a.tag, words[right.outer.word].key],
        [a.tag, role(words, left.outer), role(words, left.second)],
        [a.tag, role(words, right.outer), role(words, right.second)],
        [a.key, left.actions, right.actions], [a.tag, left.count, right.count],
        [a.tag, role(words, left.outer), n0.tag], [a.tag, words[left.outer.word].key, n0.key],
        [a.tag, left.actions, right.actions, n0.tag], [words[top.last].key, a.tag, n0.tag],
    ]
}

#[inline(always)]
fn under(words: &Words, under: &State) -> [Feature; 6] {
    let (b, State { left, right, .. }) = (&words[under.head], under);
    features![300;
        [b.tag, words[left.outer.word].key], [b.tag, words[right.outer.word].key],
        [b.tag, role(words, left.outer), role(words, left.second)],
        [b.tag, role(words, right.outer), role(words, right.second)],
        [b.key, left.actions, right.actions], [b.tag, left.count, right.count],
    ]
}

#[inline(always)]
fn top_with_head(words: &Words, top: &State, b: &Word) -> [Feature; 11] {
    let (a, n0, State { left, right, .. }) = (&words[top.head], &words[top.last + 1], top);
    let opener = words[left.outer.word].key;
    features![400;
        [a.tag, b.tag, role(words, left.outer)], [a.tag, b.tag, role(words, right.outer)],
        [a.tag, b.tag, opener], [a.universal, b.key, opener], [a.key, b.universal, opener],
        [a.universal, b.tag, words[left.second.word].key], [b.cluster, opener],
        [a.tag, b.tag, n0.tag], [a.tag, b.tag, n0.key], [a.universal, b.key, n0.tag],
        [a.universal, b.universal, n0.universal, n0.ahead],
    ]
}

#[inline(always)]
fn under_with_head(words: &Words, under: &State, a: &Word) -> [Feature; 6] {
    let (b, State { left, right, .. }) = (&words[under.head], under);
    features![500;
        [a.tag, b.tag, role(words, left.outer)], [a.tag, b.tag, role(words, right.outer)],
        [a.tag, b.tag, words[left.outer.word].key], [a.tag, b.tag, words[right.outer.word].key],
        [a.key, b.universal, words[left.outer.word].key], [a.tag, b.key, right.actions],
    ]
}

#[inline(always)]
fn stack(words: &Words, top: &State, under: &State, third: &State) -> [Feature; 7] {
    let (a, b, c) = (&words[top.head], &words[under.head], &words[third.head]);
    let (a_actions, b_actions) =
        (top.left.actions | top.right.actions, under.left.actions | under.right.actions);
    let (start, end) = (&words[top.first], &words[under.last]);
    features![600;
        [a.tag, b.tag, c.tag], [a.universal, b.universal, c.key], [a.universal, b.key, c.tag],
        [a.universal, b.universal, a_actions, b_actions], [a.universal, b.universal, start.tag, end.tag],
        [a.universal, b.universal, start.key, role(words, under.left.outer)],
        [a.universal, b.universal, c.universal, words[top.last + 1].tag],
    ]
}
