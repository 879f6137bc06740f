//! A build step: writes the table of options as a Java class, so that a build tool and editors know the names.
//! Usage: `propcov-declare-options maven|gradle FILE`.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::PathBuf;

use propcov_engine::{Declaration, OPTIONS};

fn main() -> std::io::Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let java = match arguments.next() {
        Some(tool) if tool == "maven" => maven(),
        Some(tool) if tool == "gradle" => gradle(),
        _ => return Err(ErrorKind::InvalidInput.into()),
    };
    let file = PathBuf::from(arguments.next().ok_or(ErrorKind::InvalidInput)?);
    // An unchanged file keeps its time, so that nothing is compiled again.
    if std::fs::read_to_string(&file).is_ok_and(|old| old == java) {
        return Ok(());
    }
    file.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    std::fs::write(file, java)
}

fn maven() -> String {
    let mut java = String::from(
        "package dev.propcov.maven;\n\n\
         import org.apache.maven.plugin.AbstractMojo;\n\
         import org.apache.maven.plugins.annotations.Parameter;\n\
         import org.codehaus.plexus.configuration.PlexusConfiguration;\n\n\
         /** Generated from the core's table of options. It only declares them: OptionReader reads them. */\n\
         abstract class DeclaredOptions extends AbstractMojo {\n",
    );
    for option in OPTIONS {
        // No field can have a dot in its name.
        let (alias, field) = match option.name.split_once('.') {
            Some((group, name)) => (format!("(alias = \"{}\")", option.name), format!("{group}{}", capital(name))),
            None => (String::new(), option.name.to_owned()),
        };
        java += &format!("{}  @Parameter{alias} private PlexusConfiguration {field};\n\n", javadoc(option));
    }
    java + "}\n"
}

fn gradle() -> String {
    let (mut groups, mut entries) = (BTreeMap::<&str, String>::new(), String::new());
    for option in OPTIONS {
        let (group, name) = option.name.split_once('.').unwrap_or(("", option.name));
        *groups.entry(group).or_default() +=
            &format!("{}  public abstract Property<Object> get{}();\n\n", javadoc(option), capital(name));
        let calls: String = option.name.split('.').map(|part| format!(".get{}()", capital(part))).collect();
        entries += &format!("    options.put(\"{}\", block{calls});\n", option.name);
    }
    let switches = OPTIONS.iter().filter(|it| it.default == "false").map(|it| format!("\"{}\"", it.name));
    let switches = Vec::from_iter(switches).join(", ");
    let own = groups.remove("").unwrap_or_default();
    let getters = groups.iter().fold(own, |java, (group, getters)| java + &nested_block(group, getters));
    format!(
        r#"package dev.propcov.gradle;

import java.util.Map;
import java.util.TreeMap;
import org.gradle.api.provider.Property;

/**
 * The propcov block, generated from the core's table of options. A value is text, a number, a
 * boolean, a file, or a list or provider of such.
 */
public abstract class PropcovExtension {{
{getters}  static Map<String, Property<Object>> byName(PropcovExtension block) {{
    Map<String, Property<Object>> options = new TreeMap<>();
{entries}    return options;
  }}

  static boolean isSwitch(String name) {{
    return java.util.Arrays.asList({switches}).contains(name);
  }}
}}
"#
    )
}

/// Lets a build script write `llm.url = ...` and `llm { url = ... }`.
fn nested_block(group: &str, getters: &str) -> String {
    let class = capital(group);
    format!(
        r#"  /** The options whose names start with {group}. */
  public abstract static class {class} {{
{getters}  }}

  @org.gradle.api.tasks.Nested
  public abstract {class} get{class}();

  public void {group}(org.gradle.api.Action<? super {class}> action) {{
    action.execute(get{class}());
  }}

"#
    )
}

fn capital(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}

fn javadoc(option: &Declaration) -> String {
    let default = if option.default.is_empty() { String::new() } else { format!(" Default: {}.", option.default) };
    format!("  /** {}{default} */\n", option.about)
}
