/** The deployed form: every part in a process of its own, on a real Storm cluster. */
package dev.sluice.scenarios.deployed;
