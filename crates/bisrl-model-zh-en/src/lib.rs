//! The default Chinese–English model of bisrl, and its credits. `bisrl::Model::embedded` opens it.
//!
//! ```
//! assert!(bisrl_model_zh_en::MODEL.starts_with(b"BISRL"));
//! assert!(bisrl_model_zh_en::CREDITS.contains("CC BY-SA 4.0"));
//! ```

/// The model file. `cargo xtask train-default` rebuilds it.
pub static MODEL: &[u8] = include_bytes!("../zh-en.bisrl");

/// The model's licence, and the data that it was trained on, in Markdown.
pub const CREDITS: &str = include_str!("../CREDITS.md");
