package dev.propcov.maven;

import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/**
 * Asks a model for properties that close the gaps, and makes a patch of those that are proved
 * better. It runs the code that the model writes.
 */
@Mojo(
    name = "suggest",
    aggregator = true,
    requiresDependencyResolution = ResolutionScope.TEST,
    threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public final class SuggestMojo extends PropcovMojo {}
