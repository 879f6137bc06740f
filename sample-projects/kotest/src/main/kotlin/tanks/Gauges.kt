package tanks

inline fun capped(litres: Int, most: () -> Int): Int {
    if (litres > most()) { // @ inlines=gap
        return most() // @ inlines=missed
    }
    return litres // @ inlines=covered
}

inline fun <reified T> label(litres: Int): String {
    if (litres < 0) { // @ reifies=gap
        return "none" // @ reifies=missed
    }
    return T::class.java.simpleName + litres // @ reifies=covered
}

fun halved(litres: Int): Int {
    return litres / 2 // @ halves=covered halvesBy*=covered annotated=covered
}

object Empty

fun gauge(litres: Int): Any = if (litres > 500) Empty else litres

fun reading(gauge: Any): Int {
    if (gauge === Empty) { // @ reads=gap
        return 0 // @ reads=missed
    }
    return gauge as Int
}

fun refuse(litres: Int): Nothing = overflow(litres) // @ refuses=covered

fun overflow(litres: Int): Nothing = throw IllegalStateException("$litres")

private val steps = listOf<(Int) -> Int>(
    { it + 1 },
    { it + 2 }, // @ steps=missed
)

fun stepped(litres: Int) = steps[litres / 100](litres) // @ steps=gap

fun filled(litres: Int) = litres + 1 // @ fills=covered drains=out leaks=out

fun drained(litres: Int) = litres - 1 // @ drains=covered fills=out leaks=out
