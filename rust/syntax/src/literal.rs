//! Writes strings as Java, and reads a constant as Java would: a literal, with a sign and a cast if it is a number. What javac would refuse is
//! refused.

const MAX_STRING: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// With the descriptor letter of its type: `Z`, `B`, `C`, `S`, `I` or `J`.
    Whole(u8, i64),
    Float(f32),
    Double(f64),
    /// In UTF-16, since an escape may name half a pair.
    String(Vec<u16>),
}

type Parsed<T> = Result<T, String>;

pub fn parse(text: &str) -> Parsed<Literal> {
    if let Some(rest) = text.strip_prefix('(') {
        let (name, operand) = rest.split_once(')').ok_or("the cast lacks its `)`")?;
        return cast(name.trim(), uncast(operand.trim())?);
    }
    uncast(text)
}

/// A whole number for a sentence: `5,120`. Any other text stays as it is.
pub fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    let start = usize::from(digits.starts_with('-'));
    if digits[start..].bytes().all(|byte| byte.is_ascii_digit()) {
        (start + 1..digits.len().saturating_sub(2)).rev().step_by(3).for_each(|at| digits.insert(at, ','));
    }
    digits
}

/// A literal in ASCII, between quotes of either kind.
pub fn quoted(units: impl IntoIterator<Item = u16>, quote: char) -> String {
    let escape = |unit: u16| match u8::try_from(unit).map(char::from) {
        Ok(c) if c == quote || c == '\\' => format!("\\{c}"),
        Ok(c @ ('\n' | '\r' | '\t')) => c.escape_default().to_string(),
        Ok(c @ ' '..='~') => c.to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    format!("{quote}{}{quote}", units.into_iter().map(escape).collect::<String>())
}

fn uncast(text: &str) -> Parsed<Literal> {
    match text.chars().next() {
        Some('"') => Ok(Literal::String(unquoted(text, '"')?)),
        Some('\'') => match unquoted(text, '\'')?[..] {
            [unit] => Ok(Literal::Whole(b'C', unit.into())),
            _ => Err("a char holds one UTF-16 unit; a string takes double quotes".to_owned()),
        },
        Some(sign @ ('-' | '+')) => number(text[1..].trim_start(), sign == '-'),
        _ if text == "true" || text == "false" => Ok(Literal::Whole(b'Z', (text == "true").into())),
        _ => number(text, false),
    }
}

/// Rust's `as` narrows and rounds as Java does, but that Java goes from a fraction through `int`.
fn cast(name: &str, operand: Literal) -> Parsed<Literal> {
    let (long, int, float, double) = match operand {
        Literal::Whole(b'Z', _) | Literal::String(_) => return Err("only a number or a char can be cast".to_owned()),
        Literal::Whole(_, value) => (value, value as i32, value as f32, value as f64),
        Literal::Float(value) => (value as i64, value as i32, value, value.into()),
        Literal::Double(value) => (value as i64, value as i32, value as f32, value),
    };
    Ok(match name {
        "byte" => Literal::Whole(b'B', (int as i8).into()),
        "short" => Literal::Whole(b'S', (int as i16).into()),
        "char" => Literal::Whole(b'C', (int as u16).into()),
        "int" => Literal::Whole(b'I', int.into()),
        "long" => Literal::Whole(b'J', long),
        "float" => Literal::Float(float),
        "double" => Literal::Double(double),
        _ => return Err("a cast is to byte, short, char, int, long, float or double".to_owned()),
    })
}

fn number(text: &str, negative: bool) -> Parsed<Literal> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return Err("it is no operator or Java literal".to_owned());
    }
    let text = text.to_ascii_lowercase();
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, &*text),
    };
    let mut pieces = digits.split(|c: char| c != '_' && !c.is_digit(radix.max(10)));
    if pieces.any(|piece| piece.starts_with('_') || piece.ends_with('_')) {
        return Err("an underscore must stand between digits".to_owned());
    }
    let digits = &digits.replace('_', "");
    match radix {
        16 if digits.contains('p') => fraction(digits, radix, negative),
        10 if digits.contains(['.', 'e', 'f', 'd']) => fraction(digits, radix, negative),
        10 if digits.starts_with('0') => whole(digits, 8, negative),
        _ => whole(digits, radix, negative),
    }
}

fn whole(text: &str, radix: u32, negative: bool) -> Parsed<Literal> {
    let (digits, bits, name) = text.strip_suffix('l').map_or((text, 32, "an int"), |digits| (digits, 64, "a long"));
    if digits.is_empty() || !digits.chars().all(|c| c.is_digit(radix)) {
        return Err(format!("it is not a number in base {radix}"));
    }
    // Only decimals spell the sign; the other bases may use its bit.
    let end = if radix == 10 { (1 << (bits - 1)) + u128::from(negative) } else { 1 << bits };
    let size = u128::from_str_radix(digits, radix).ok().filter(|size| *size < end);
    let size = size.ok_or_else(|| format!("it is too large for {name}"))? as i64;
    let value = if negative { size.wrapping_neg() } else { size };
    Ok(if bits == 32 { Literal::Whole(b'I', (value as i32).into()) } else { Literal::Whole(b'J', value) })
}

fn fraction(text: &str, radix: u32, negative: bool) -> Parsed<Literal> {
    let (digits, is_float) = (text.strip_suffix(['f', 'd']).unwrap_or(text), text.ends_with('f'));
    let size = match radix {
        16 => hexadecimal(digits).map(|size| if is_float { (size as f32).into() } else { size }),
        _ if is_float => digits.parse::<f32>().ok().map(f64::from),
        _ => digits.parse().ok(),
    };
    let size = size.ok_or("it is not a floating-point number")?;
    let mantissa = digits.split(if radix == 16 { 'p' } else { 'e' }).next().unwrap_or_default();
    if size.is_infinite() || (size == 0.0 && mantissa.contains(|c| c != '0' && c != '.')) {
        return Err(format!("it is beyond the range of a {}", if is_float { "float" } else { "double" }));
    }
    let value = if negative { -size } else { size };
    Ok(if is_float { Literal::Float(value as f32) } else { Literal::Double(value) })
}

/// `1.8p3`
fn hexadecimal(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once('p').filter(|(mantissa, _)| !mantissa.contains('+'))?;
    let (before, after) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mantissa = u128::from_str_radix(&format!("{before}{after}"), 16).ok()? as f64;
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - 4 * i32::try_from(after.len()).ok()?;
    // In two steps, since the power alone may be out of range.
    Some(mantissa * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)).filter(|size| !size.is_nan())
}

fn unquoted(text: &str, quote: char) -> Parsed<Vec<u16>> {
    let (mut rest, mut units) = (&text[1..], Vec::new());
    loop {
        let next = rest.chars().next().ok_or_else(|| format!("the closing {quote} is missing"))?;
        rest = &rest[next.len_utf8()..];
        match next {
            _ if units.len() > MAX_STRING => return Err(format!("a string may have {MAX_STRING} characters")),
            _ if next == quote && rest.is_empty() => return Ok(units),
            _ if next == quote => return Err(format!("text follows the closing {quote}; is a comma missing?")),
            '\\' => {
                let (unit, length) = escape(rest).ok_or("it has an escape that Java does not know")?;
                units.push(unit);
                rest = &rest[length..];
            }
            _ => units.extend_from_slice(next.encode_utf16(&mut [0; 2])),
        }
    }
}

/// What follows a backslash: its value, and its length in bytes.
fn escape(text: &str) -> Option<(u16, usize)> {
    let simple = match text.bytes().next()? {
        b'b' => 8,
        b's' => b' ',
        b't' => b'\t',
        b'n' => b'\n',
        b'f' => 12,
        b'r' => b'\r',
        same @ (b'"' | b'\'' | b'\\') => same,
        b'u' => {
            let start = text.find(|c| c != 'u')?;
            let digits = text.get(start..start + 4).filter(|digits| !digits.starts_with('+'))?;
            return Some((u16::from_str_radix(digits, 16).ok()?, start + 4));
        }
        first @ b'0'..=b'7' => {
            let most = if first <= b'3' { 3 } else { 2 };
            let length = text.bytes().take(most).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
            return Some((u16::from_str_radix(&text[..length], 8).ok()?, length));
        }
        _ => return None,
    };
    Some((simple.into(), 1))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Literal::{Double, Float, Whole};
    use super::*;

    #[test]
    fn literals_have_java_s_values() {
        for (text, value) in [
            ("true", Whole(b'Z', 1)),
            ("0L", Whole(b'J', 0)),
            ("-2147483648", Whole(b'I', i32::MIN.into())),
            ("0xFFFF_FFFF", Whole(b'I', -1)),
            ("0x1e", Whole(b'I', 30)),
            ("-017", Whole(b'I', -15)),
            ("0B101l", Whole(b'J', 5)),
            ("(short) -1", Whole(b'S', -1)),
            ("( byte )0xFF", Whole(b'B', -1)),
            ("(byte)'A'", Whole(b'B', 65)),
            ("(short)1e20", Whole(b'S', -1)),
            ("3f", Float(3.0)),
            ("-.5e+1", Double(-5.0)),
            ("09.D", Double(9.0)),
            ("0x1.8p1f", Float(3.0)),
            (r"'\40'", Whole(b'C', 32)),
            (r"'\''", Whole(b'C', 39)),
            (r"'\uu00e9'", Whole(b'C', 0xe9)),
            (r#""\477,\"😀""#, Literal::String("'7,\"😀".encode_utf16().collect())),
        ] {
            assert_eq!(parse(text), Ok(value), "{text}");
        }
    }

    #[test]
    fn what_javac_refuses_is_refused() {
        let texts = r#"2147483648 0x1FFFFFFFF 08 0x 0b2 1_ 0x_1 1._0 1e 1e999 1e-99f 1.0L --1 '' 'ab' '😀' '\q' "a "a"b
            (Byte)1 (byte)true (byte (byte) nan 1ff"#;
        for text in texts.split_whitespace() {
            assert!(parse(text).is_err(), "{text} gives {:?}", parse(text));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_number_reads_alike_in_every_base(long: i64, double in -1e300..1e300) {
            for text in [format!("{long}L"), format!("{long:#x}L"), format!("0{long:o}L"), format!("{long:#b}L")] {
                prop_assert_eq!(parse(&text), Ok(Whole(b'J', long)));
            }
            prop_assert_eq!(parse(&format!("{double:e}")), Ok(Double(double)));
        }

        #[test]
        fn any_text_has_a_value_or_a_reason(text in r#"[-+0-9xXbpefLu_.'"\\()é]{0,9}"#) {
            prop_assert!(parse(&text).map_or_else(|reason| !reason.is_empty(), |value| Ok(value) == parse(&text)));
        }
    }
}
