//! Writes a Maven project of a given size. The same size gives the same files.
//!
//! A component is a package of ten classes. Every tenth is a foundation, and each of the others calls two foundations.
//! All call shared utilities. So a property reaches about three dozen classes at any size, and the work of a run is
//! proportional to the number of properties.

use std::fs;
use std::path::Path;

use crate::Result;

/// The templates of a component's classes, each after a line `=== NAME`. `@NAME@` marks what varies.
const COMPONENT: &str = include_str!("component.txt");
const UTILITY: &str = include_str!("utility.txt");
const POM: &str = include_str!("pom.txt");
const CLASSES_A_COMPONENT: usize = 10;
const PROPERTIES_A_CLASS: usize = 5;

pub(crate) fn write(folder: &Path, classes: usize, properties: usize) -> Result<()> {
    if classes < 20 || properties == 0 {
        return Err("a project needs at least 20 classes and one property".into());
    }
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(format!("{} is not empty: name a new folder", folder.display()).into());
    }
    let components = (classes - classes.div_ceil(50)) / CLASSES_A_COMPONENT;
    let utilities = classes - components * CLASSES_A_COMPONENT;
    let save = |root: &str, package: &str, name: &str, body: &str| {
        let folder = folder.join("src").join(root).join("java").join(package.replace('.', "/"));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("{name}.java")), format!("package {package};\n\n{body}"))
    };

    for utility in 0..utilities {
        let body = UTILITY.replace("@N@", &utility.to_string()).replace("@LIMIT@", &limit(utility));
        save("main", "shop.util", &format!("Numbers{utility}"), &body)?;
    }
    for component in 0..components {
        let foundation = |salt| package(pick(component, salt, components.div_ceil(10)) * 10);
        let next = match component % 10 {
            0 => "total".to_owned(),
            _ => format!(
                "total % 2 == 0\n        ? new {}.Service().handle(total, name)\n        : new {}.Service().handle(amount, name)",
                foundation(1),
                foundation(2)
            ),
        };
        let text = COMPONENT
            .replace("@NEXT@", &next)
            .replace("@LIMIT@", &limit(component))
            .replace("@COMMON@", "shop.util.Numbers0")
            .replace("@UTILITY@", &format!("shop.util.Numbers{}", pick(component, 3, utilities)));
        for (name, body) in text.split("=== ").filter_map(|class| class.split_once('\n')) {
            save("main", &package(component), name, body)?;
        }
    }
    for (class, numbers) in Vec::from_iter(0..properties).chunks(PROPERTIES_A_CLASS).enumerate() {
        let methods: String = numbers.iter().map(|&it| property(it, it * components / properties)).collect();
        let name = format!("Services{class}Test");
        let imports = "import net.jqwik.api.*;\nimport net.jqwik.api.constraints.*;\n";
        save("test", &format!("shop.area{}", class / 4), &name, &format!("{imports}\nclass {name} {{{methods}}}\n"))?;
    }
    Ok(fs::write(folder.join("pom.xml"), POM)?)
}

fn property(number: usize, component: usize) -> String {
    format!(
        "
  @Property(tries = 20)
  boolean staysPositive{number}(
      @ForAll @IntRange(max = 1000) int amount, @ForAll @AlphaChars @StringLength(max = 12) String name) {{
    return new {}.Service().handle(amount, name) >= 0;
  }}
",
        package(component)
    )
}

fn package(component: usize) -> String {
    format!("shop.area{}.part{component}", component / 20)
}

/// About half of the limits lie beyond the generators' range, and so leave gaps.
fn limit(number: usize) -> String {
    (100 + pick(number, 4, 1800)).to_string()
}

/// Fibonacci hashing, to a number under `bound`.
fn pick(number: usize, salt: u64, bound: usize) -> usize {
    ((number as u64 * 5 + salt).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize % bound
}
