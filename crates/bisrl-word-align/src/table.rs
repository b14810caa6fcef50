//! The table of translations, pruned and quantised.

use std::hint::black_box;
use std::sync::LazyLock;

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::Error;

/// Ratios and counts are stored as a byte: this many steps for each factor of e.
const STEPS: f32 = 18.0;

static EXPONENTIALS: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|code| (code as f32 / STEPS).exp()));

fn quantise(value: f32) -> u8 {
    (value.ln() * STEPS).round() as u8
}

/// A target word has its row, which lists nothing, under another key than a source word.
#[inline]
pub(crate) fn target_key(key: u32) -> u32 {
    key ^ 0x5bd1_e995
}

/// The part of a target word's key by which rows list it.
#[inline]
pub(crate) fn fingerprint(key: u32) -> u32 {
    key >> 8
}

/// What is known of one word or character.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Row {
    key: u32,
    start: u32,
    length: u8,
    count: u8,
    linked: u8,
}

impl Row {
    const BYTES: usize = 11;

    #[inline]
    fn from_bytes(&[a, b, c, d, e, f, g, h, length, count, linked]: &[u8; Self::BYTES]) -> Self {
        let [key, start] = [[a, b, c, d], [e, f, g, h]].map(u32::from_le_bytes);
        Self { key, start, length, count, linked }
    }

    fn to_bytes(self) -> [u8; Self::BYTES] {
        let [[a, b, c, d], [e, f, g, h]] = [self.key, self.start].map(u32::to_le_bytes);
        [a, b, c, d, e, f, g, h, self.length, self.count, self.linked]
    }

    /// How often training saw the word.
    #[inline]
    pub(crate) fn count(self) -> f32 {
        EXPONENTIALS[usize::from(self.count)] - 1.0
    }

    /// The share of its uses that had a link.
    #[inline]
    pub(crate) fn linked(self) -> f32 {
        f32::from(self.linked) / 255.0
    }
}

/// For each source word, the target words that translate it, with their likelihood ratios. It is
/// kept as little-endian bytes, so that it can be used where it lies in a file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub(crate) struct Table {
    /// Sorted by key.
    rows: Bytes,
    /// Where each of the equal slices of the keys' range ends in `rows`, in four bytes.
    directory: Bytes,
    /// Four bytes each: a fingerprint above a quantised ratio.
    entries: Bytes,
}

/// A row before quantising.
pub(crate) struct Draft {
    pub(crate) key: u32,
    pub(crate) count: f32,
    pub(crate) linked: f32,
    /// Target keys with their ratios, the best first.
    pub(crate) entries: Vec<(u32, f32)>,
}

impl Table {
    /// Of two drafts with one key, the first is kept.
    pub(crate) fn new(mut drafts: Vec<Draft>) -> Self {
        drafts.sort_by_key(|draft| draft.key);
        drafts.dedup_by_key(|draft| draft.key);
        let (mut rows, mut entries) = (Vec::with_capacity(drafts.len()), Vec::new());
        for draft in drafts {
            let length = draft.entries.len().min(255) as u8;
            let (count, linked) = (quantise(draft.count + 1.0), (draft.linked * 255.0) as u8);
            rows.push(Row {
                key: draft.key,
                start: (entries.len() / 4) as u32,
                length,
                count,
                linked,
            });
            let packed = |&(key, ratio)| fingerprint(key) << 8 | u32::from(quantise(ratio));
            entries.extend(
                draft.entries.iter().take(length.into()).map(packed).flat_map(u32::to_le_bytes),
            );
        }
        Self::indexed(&rows, entries)
    }

    fn indexed(rows: &[Row], entries: Vec<u8>) -> Self {
        let slices = rows.len().div_ceil(4);
        let mut directory = vec![0_u32; slices + 1];
        rows.iter().for_each(|row| directory[slice_of(row.key, slices) + 1] += 1);
        (0..slices).for_each(|slice| directory[slice + 1] += directory[slice]);
        Self {
            rows: rows.iter().flat_map(|row| row.to_bytes()).collect(),
            directory: directory[1..].iter().flat_map(|end| end.to_le_bytes()).collect(),
            entries: entries.into(),
        }
    }

    /// The number of rows in four bytes, then the rows, the directory and the entries.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let count = ((self.rows.len() / Row::BYTES) as u32).to_le_bytes();
        [&count[..], &self.rows, &self.directory, &self.entries].concat()
    }

    /// It reads none of the rows, so a place that is out of range counts as empty when it is met.
    pub(crate) fn from_bytes(mut bytes: Bytes) -> Result<Self, Error> {
        let mut take = |length: usize| {
            let fits = length <= bytes.len();
            fits.then(|| bytes.split_to(length)).ok_or(Error::Damaged("the table is cut short"))
        };
        let count = numbers(&take(4)?).sum::<u32>() as usize;
        let (rows, directory) =
            (take(count.saturating_mul(Row::BYTES))?, take(4 * count.div_ceil(4))?);
        Ok(Self { rows, directory, entries: bytes })
    }

    /// The number of word pairs.
    pub(crate) fn len(&self) -> usize {
        self.entries.len() / 4
    }

    /// The row of each key. The table is read level by level, so that cache misses overlap.
    pub(crate) fn rows(&self, keys: impl Iterator<Item = u32>) -> Vec<Option<Row>> {
        let (ends, all) = (self.directory.as_chunks().0, self.rows.as_chunks().0);
        let end = |slice: usize| ends.get(slice).map_or(0, |&end| u32::from_le_bytes(end) as usize);
        let near = |key| {
            let slice = slice_of(key, ends.len());
            (key, all.get(end(slice.wrapping_sub(1))..end(slice)).unwrap_or_default())
        };
        let near: Vec<(u32, &[[u8; Row::BYTES]])> = keys.map(near).collect();
        black_box(near.iter().fold(0, |all, (_, rows)| all | rows.first().map_or(0, |row| row[0])));
        let find =
            |(key, rows): (u32, &[_])| rows.iter().map(Row::from_bytes).find(|row| row.key == key);
        let rows: Vec<_> = near.into_iter().map(find).collect();
        black_box(
            rows.iter().flatten().fold(0, |all, &row| all | self.entries(row).next().unwrap_or(0)),
        );
        rows
    }

    #[inline]
    fn entries(&self, Row { start, length, .. }: Row) -> impl Iterator<Item = u32> {
        let rest = self.entries.get((start as usize).saturating_mul(4)..).unwrap_or_default();
        numbers(rest).take(length.into())
    }

    /// Calls `found` with the fingerprint and the ratio of each translation that is `wanted`.
    #[inline]
    pub(crate) fn scan(
        &self,
        row: Row,
        wanted: impl Fn(u32) -> bool,
        mut found: impl FnMut(u32, f32),
    ) {
        for entry in self.entries(row).filter(|entry| wanted(entry >> 8)) {
            found(entry >> 8, EXPONENTIALS[entry as usize & 255]);
        }
    }
}

#[inline]
fn numbers(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes))
}

#[inline]
fn slice_of(key: u32, slices: usize) -> usize {
    ((u64::from(key) * slices as u64) >> 32) as usize
}

/// The table for serde, which is smaller: seven bytes a row, and no directory.
#[derive(Serialize, Deserialize)]
struct Stored {
    rows: ByteBuf,
    entries: ByteBuf,
}

impl From<Table> for Stored {
    fn from(table: Table) -> Self {
        let packed =
            |row: Row| row.key.to_le_bytes().into_iter().chain([row.length, row.count, row.linked]);
        let rows: Vec<u8> =
            table.rows.as_chunks().0.iter().map(Row::from_bytes).flat_map(packed).collect();
        Self { rows: rows.into(), entries: Vec::from(table.entries).into() }
    }
}

impl TryFrom<Stored> for Table {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self, Error> {
        let ((rows, []), (entries, [])) =
            (stored.rows.as_chunks(), stored.entries.as_chunks::<4>())
        else {
            return Err(Error::Damaged("the table ends within a row or an entry"));
        };
        let mut total = 0u64;
        let unpacked = |&[a, b, c, d, length, count, linked]: &[u8; 7]| {
            let start = total as u32;
            total += u64::from(length);
            Row { key: u32::from_le_bytes([a, b, c, d]), start, length, count, linked }
        };
        let rows: Vec<Row> = rows.iter().map(unpacked).collect();
        if total != entries.len() as u64 || u32::try_from(total).is_err() {
            return Err(Error::Damaged("the table's rows do not add up to its entries"));
        }
        if !rows.is_sorted_by(|left, right| left.key < right.key) {
            return Err(Error::Damaged("the table's rows are out of order"));
        }
        Ok(Self::indexed(&rows, stored.entries.into_vec()))
    }
}
