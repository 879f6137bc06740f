# A project with no build tool and no known framework. Each extension is from examples/extension.
version: 1
source:
  extensionClass: Zip
  properties:
    Archive: laws.zip
    Directory: unpacked
buildSystem:
  extensionClass: com.example.propcov.Javac
testFramework:
  extensionClass: Laws
analysisFramework:
  extensionClass: CallList
coverage:
  extensionClass: Trace
