#!/bin/sh
# Stands in for the shop's check.sh, and prints what javac and JUnit 4 would print, without the second that they take.
# It knows these test classes:
#
# - shop.InvoiceTest goes by what Invoice.java returns.
# - shop.BasketTest always has one red test.
# - Any other shop.Name has one test, `holds`, which passes if the script test/shop/Name.sh succeeds.

returned=$(sed -n 's/.*return \(.*\);.*/\1/p' src/shop/Invoice.java | head -n 1)
case $returned in
'' | total | missing)
    printf 'src/shop/Invoice.java:16: error: cannot find symbol\n        return %s;\n1 error\n' "$returned"
    exit 1
    ;;
esac

run=0 failed=0 traces=
# Takes the method, its line, and the message.
fail() {
    failed=$((failed + 1))
    traces="$traces$failed) $1($class)\njava.lang.AssertionError: $3\n\tat org.junit.Assert.fail(Assert.java:89)\n"
    traces="$traces\tat $class.$1(${class#shop.}.java:$2)\n"
}

echo 'JUnit version 4.13.2'
for class in "$@"; do
    case $class in
    shop.InvoiceTest)
        run=$((run + 2))
        case $returned in
        gross) ;;
        net) fail includesTax 10 'expected:<1200> but was:<1000>' ;;
        *)
            fail includesTax 10 'expected:<1200> but was:<200>'
            fail isNetWithoutTax 16 'expected:<999> but was:<0>'
            ;;
        esac
        ;;
    shop.BasketTest)
        run=$((run + 2))
        fail startsAgainAfterCheckingOut 23 'expected:<0> but was:<2>'
        ;;
    *)
        run=$((run + 1))
        sh "test/shop/${class#shop.}.sh" || fail holds 1 'it does not hold'
        ;;
    esac
done

echo 'Time: 0.01'
if [ $failed = 0 ]; then
    printf '\nOK (%s tests)\n\n' $run
    exit 0
fi
if [ $failed = 1 ]; then echo 'There was 1 failure:'; else echo "There were $failed failures:"; fi
printf '%b\nFAILURES!!!\nTests run: %s,  Failures: %s\n\n' "$traces" $run $failed
exit 1
