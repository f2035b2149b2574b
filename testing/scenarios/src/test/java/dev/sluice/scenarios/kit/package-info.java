/** What the scenarios share: a database, the product as a process, writers and faults. */
package dev.sluice.scenarios.kit;
